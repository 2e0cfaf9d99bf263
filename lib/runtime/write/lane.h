/* Appending records to a thread's lanes: see lib/format/chunk.h. */
#ifndef WAKE_RUNTIME_WRITE_LANE_H
#define WAKE_RUNTIME_WRITE_LANE_H

#include "lib/format/chunk.h"
#include "lib/format/clock.h"
#include "lib/runtime/state/thread.h"

#define WAKE_HOT __attribute__((always_inline)) static inline
/* The linker puts these functions side by side, so that a call touches few pages of code. */
#define WAKE_TOGETHER __attribute__((hot))
#define WAKE_UNLIKELY(condition) __builtin_expect(!!(condition), 0)

static inline _Atomic uint64_t *wake_lane_cursor(const struct wake_lane *lane)
{
    return wake_chunk_word(lane->chunk, (uint32_t)lane->fill);
}

static inline bool wake_lane_fits(const struct wake_lane *lane, size_t words)
{
    return (uint32_t)lane->fill + words * sizeof(uint64_t) <= lane->room;
}

/* Not memcpy, which a race detector would watch without seeing what orders it. */
static inline void wake_store_word(_Atomic uint64_t *place, uint64_t word)
{
    atomic_store_explicit(place, word, memory_order_relaxed);
}

/* `step` is the bytes written, plus WAKE_ONE_RECORD if they finish a site's record. */
static inline void wake_lane_publish(struct wake_lane *lane, uint64_t step)
{
    uint64_t fill = lane->fill + step;
    lane->fill = fill;
    wake_chunk_publish(lane->chunk, fill);
}

/* The caller has made sure of the room. */
WAKE_HOT void wake_lane_write_context(struct wake_lane *lane)
{
    _Atomic uint64_t *cursor = wake_lane_cursor(lane);
    const struct wake_context *context = &lane->context;
    wake_store_word(cursor, wake_head(WAKE_ID_CONTEXT, WAKE_CONTEXT_WORDS, 0));
    wake_store_word(cursor + 1, (uint64_t)context->tid << 32 | context->pid);
    wake_store_word(cursor + 2, context->counter);
    wake_store_word(cursor + 3, context->ns);
    wake_store_word(cursor + 4, context->scale);
    wake_lane_publish(lane, WAKE_CONTEXT_WORDS * sizeof(uint64_t));
}

/* The caller has made sure of the room. `serial` was read before `tags`. */
static inline void wake_lane_write_tags(struct wake_lane *lane, struct wake_tags tags,
                                        uint32_t serial)
{
    _Atomic uint64_t *cursor = wake_lane_cursor(lane);
    wake_store_word(cursor, wake_head(WAKE_ID_TAGS, 1 + tags.count, 0));
    for (size_t i = 0; i < tags.count; i++)
        wake_store_word(cursor + 1 + i, tags.words[i]);
    wake_lane_publish(lane, (1 + tags.count) * sizeof(uint64_t));
    lane->tags_number = lane->number;
    lane->tags_serial = serial;
    lane->fill_after_tags = lane->fill;
}

struct wake_new_record {
    uint32_t id;
    const uint64_t *payload;
    size_t words;
    enum wake_worth worth;
    struct wake_site_history *history; /* of a site that is to hold the chunk, or NULL */
    uintptr_t stack;                   /* of the exported function that was called */
};

/*
 * Appends a record of any size to the lane that suits it, and gives its time. False if it is lost.
 */
bool wake_lane_append(struct wake_thread *thread, const struct wake_new_record *record,
                      uint64_t *ns);

#endif
