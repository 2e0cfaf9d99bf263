/*
 * The quick way of a record: straight into the chunk of the main lane, with plain stores. If
 * anything is amiss it publishes nothing, and the caller takes the slow path.
 */
#ifndef WAKE_RUNTIME_WRITE_QUICK_H
#define WAKE_RUNTIME_WRITE_QUICK_H

#include "lib/arch/arch.h"
#include "lib/arch/copy_text.h"
#include "lib/runtime/write/lane.h"
#include "lib/runtime/write/site_cache.h"

/* For functions that inline these: a race detector cannot see what orders the users of a chunk. */
#define WAKE_UNWATCHED __attribute__((no_sanitize("thread")))

/* Longer records take the slow path, which knows the limits on strings. */
enum { WAKE_QUICK_BYTES_MAX = 2000 };

/* The lines ahead of the cursor left the cache a lap ago. */
enum { WAKE_PREFETCH_BYTES = 1024 };

struct wake_quick {
    struct wake_lane *lane;
    uint64_t ticks;
    uint64_t fill; /* with a record of as many bytes as were asked for */
    char *head;
};

/* Enters the main lane and reads the clock, if that lane is free and its context still holds. */
WAKE_HOT bool wake_quick_enter(struct wake_quick *quick, bool by_cycles)
{
    struct wake_lane *lane = &wake_this_thread->lanes[WAKE_LANE_MAIN];
    if (WAKE_UNLIKELY(!wake_lane_enter(lane, wake_stack_pointer())))
        return false;
    quick->lane = lane;
    /* In order, or the read could run ahead of the load that saw this record's cause. All that can
     * wait comes after it, and so runs while the CPU reads. */
    quick->ticks =
        (by_cycles ? wake_cycles_in_order() : wake_monotonic_ns()) - lane->context.counter;
    if (WAKE_UNLIKELY(quick->ticks >= lane->window)) {
        wake_lane_leave(lane);
        return false;
    }
    return true;
}

/* Stores the head, if there is room for so many bytes and a word more. Else it leaves the lane. */
WAKE_HOT bool wake_quick_reserve(struct wake_quick *quick, const struct wake_site_cache *cache,
                                 size_t bytes)
{
    struct wake_lane *lane = quick->lane;
    quick->fill = lane->fill + WAKE_ONE_RECORD + bytes;
    if (WAKE_UNLIKELY((uint32_t)quick->fill >= lane->room)) {
        wake_lane_leave(lane);
        return false;
    }
    atomic_signal_fence(memory_order_seq_cst); /* loading `fill` again spares a register */
    quick->head = (char *)lane->chunk + (uint32_t)lane->fill;
    __builtin_prefetch(quick->head + WAKE_PREFETCH_BYTES, 1);
    uint64_t word = atomic_load_explicit(&cache->head, memory_order_relaxed);
    memcpy(quick->head, &(uint64_t){word | wake_head(0, 0, quick->ticks)}, sizeof word);
    return true;
}

WAKE_HOT bool wake_quick_begin_by(struct wake_quick *quick, const struct wake_site_cache *cache,
                                  size_t bytes, bool by_cycles)
{
    return wake_quick_enter(quick, by_cycles) && wake_quick_reserve(quick, cache, bytes);
}

/* For any shape from WAKE_SHAPE_ANY on. */
WAKE_HOT bool wake_quick_begin(struct wake_quick *quick, const struct wake_site_cache *cache,
                               size_t bytes)
{
    return wake_quick_begin_by(quick, cache, bytes, WAKE_HAS_CYCLES);
}

/* How far a record of any length may reach. */
WAKE_HOT const char *wake_quick_limit(const struct wake_quick *quick)
{
    uint32_t left = quick->lane->room - (uint32_t)quick->lane->fill;
    return quick->head + (left < WAKE_QUICK_BYTES_MAX ? left : WAKE_QUICK_BYTES_MAX);
}

/* The length starts at the head's fourth byte, and is below 256 words. */
WAKE_HOT void wake_quick_set_length(const struct wake_quick *quick, size_t words)
{
    quick->head[3] = (char)words;
}

/* Publishes a record of the length that was asked for, and leaves the lane. */
WAKE_HOT void wake_quick_end_whole(const struct wake_quick *quick)
{
    quick->lane->fill = quick->fill;
    wake_chunk_publish(quick->lane->chunk, quick->fill);
    wake_lane_leave(quick->lane);
}

/* The same for a shorter one, whose length is that of the cached head. */
WAKE_HOT void wake_quick_end(const struct wake_quick *quick, size_t bytes)
{
    wake_lane_publish(quick->lane, WAKE_ONE_RECORD + bytes);
    wake_lane_leave(quick->lane);
}

/* The same for a payload of any length, which ends at `next`. NULL gives the record up. */
WAKE_HOT bool wake_quick_end_at(const struct wake_quick *quick, const char *next)
{
    if (WAKE_UNLIKELY(!next)) {
        wake_lane_leave(quick->lane);
        return false;
    }
    size_t bytes = (size_t)(next - quick->head);
    wake_quick_set_length(quick, bytes / sizeof(uint64_t));
    wake_quick_end(quick, bytes);
    return true;
}

/*
 * Stores only the bits that the conversion reads, and zeros up to 8 bytes. Returns the next place.
 */
WAKE_HOT char *wake_copy_number(char *next, size_t op, uint64_t value)
{
    static const struct {
        uint64_t masks[WAKE_COPY_STRING], steps[WAKE_COPY_STRING];
    } table = {
        {0, UINT64_MAX, 0xff, 0xffff, UINT32_MAX, 0xff, 0xffff, UINT32_MAX, UINT64_MAX, UINT64_MAX,
         UINT32_MAX, UINT32_MAX},
        {0, 8, 8, 8, 8, 4, 4, 4, 8, 8, 8, 4},
    };
    memcpy(next, &(uint64_t){value & table.masks[op]}, sizeof value);
    return next + table.steps[op];
}

/* Stores the length and the text, and up to a word of zeros beyond the place that it returns. */
WAKE_HOT char *wake_copy_text(char *next, const char *text, size_t length)
{
    memcpy(next, &(uint64_t){length}, sizeof(uint64_t));
    wake_copy_padded(next + sizeof(uint64_t), text, length);
    return next + (1 + wake_words_for(length)) * sizeof(uint64_t);
}

#endif
