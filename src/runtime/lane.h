/* Appending records to a lane that the caller has entered: see format/chunk.h. */
#ifndef WAKE_RUNTIME_LANE_H
#define WAKE_RUNTIME_LANE_H

#include "format/chunk.h"
#include "format/clock.h"
#include "runtime/thread.h"

#define WAKE_HOT __attribute__((always_inline)) static inline
#define WAKE_UNLIKELY(condition) __builtin_expect(!!(condition), 0)

/* Between bursts the lines ahead of the cursor have left the cache. */
enum { WAKE_PREFETCH_BYTES = 256 };

static inline _Atomic uint64_t *wake_lane_cursor(const struct wake_lane *lane)
{
    return wake_chunk_word(lane->chunk, (uint32_t)lane->fill);
}

static inline bool wake_lane_fits(const struct wake_lane *lane, size_t words)
{
    return (uint32_t)lane->fill + words * sizeof(uint64_t) <= lane->room;
}

/* Whether `words` can be stored at once, with these ticks. The dear test comes last. */
WAKE_HOT bool wake_lane_is_ready(const struct wake_lane *lane, size_t words, uint64_t *ticks)
{
    if (WAKE_UNLIKELY(!wake_lane_fits(lane, words)))
        return false;
    *ticks = wake_cycles() - lane->context.counter;
    return *ticks < lane->window;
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

/*
 * Makes room for `words` and gives the ticks for their head; false if there is no chunk to be had.
 * After publishing, the caller calls wake_lane_settle. Keeps errno.
 */
bool wake_lane_prepare(struct wake_thread *thread, struct wake_lane *lane, size_t words,
                       uint64_t *ticks);

/* Step 5, for a record that began in the chunk with this number. */
static inline void wake_lane_settle(struct wake_lane *lane, uint64_t number)
{
    if (lane->unsettled) {
        /* Pairs with a recycler's load; without it the old chunk could go before the new record. */
        atomic_store_explicit(&lane->writer->keep_from, number, memory_order_release);
        lane->unsettled = number != lane->number;
    }
}

/* Appends a record of any size, and gives its time. False if there is no chunk to be had. */
bool wake_lane_append(struct wake_thread *thread, struct wake_lane *lane, uint32_t id,
                      const uint64_t *payload, size_t words, uint64_t *ns);

#endif
