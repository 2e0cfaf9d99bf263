/* Appending records to a lane that the caller has entered: see lib/format/chunk.h. */
#ifndef WAKE_RUNTIME_WRITE_LANE_H
#define WAKE_RUNTIME_WRITE_LANE_H

#include "lib/format/chunk.h"
#include "lib/format/clock.h"
#include "lib/runtime/state/thread.h"

#define WAKE_HOT __attribute__((always_inline)) static inline
#define WAKE_UNLIKELY(condition) __builtin_expect(!!(condition), 0)

/* More than a record takes, and less than getting a lock from another core. */
enum { WAKE_PAUSE_CYCLES = 96 };

static inline _Atomic uint64_t *wake_lane_cursor(const struct wake_lane *lane)
{
    return wake_chunk_word(lane->chunk, (uint32_t)lane->fill);
}

static inline bool wake_lane_fits(const struct wake_lane *lane, size_t words)
{
    return (uint32_t)lane->fill + words * sizeof(uint64_t) <= lane->room;
}

static inline bool wake_is_only_writer(const struct wake_thread *thread)
{
    uint32_t writers = wake_the_runtime->image.header->writers_active;
    return writers == 1 || (writers == 2 && thread->lanes[WAKE_LANE_SEVERE].writer);
}

/*
 * A read that runs ahead of a lock could stamp an effect before its cause in another thread. To
 * read in order every time would nearly double the cost, so only a thread that has paused does.
 */
WAKE_HOT uint64_t wake_main_lane_cycles(struct wake_thread *thread)
{
    uint64_t cycles = wake_cycles();
    if (!WAKE_CYCLES_RUN_AHEAD)
        return cycles;
    struct wake_lane *lane = &thread->lanes[WAKE_LANE_MAIN];
    if (WAKE_UNLIKELY(cycles >= lane->paused_from) && !wake_is_only_writer(thread))
        cycles = wake_cycles_in_order();
    lane->paused_from = cycles + WAKE_PAUSE_CYCLES;
    return cycles;
}

/* Whether `words` fit the main lane at once, with these ticks. The dear test comes last. */
WAKE_HOT bool wake_lane_is_ready(struct wake_thread *thread, size_t words, uint64_t *ticks)
{
    const struct wake_lane *lane = &thread->lanes[WAKE_LANE_MAIN];
    if (WAKE_UNLIKELY(!wake_lane_fits(lane, words)))
        return false;
    *ticks = wake_main_lane_cycles(thread) - lane->context.counter;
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
