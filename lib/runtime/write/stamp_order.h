/*
 * Only the counter orders the records of a thread's lanes, and a coarse one gives several the same
 * value. So a record in another lane than the last is stamped a tick later, and the fast path stays
 * closed until the counter has passed that stamp.
 */
#ifndef WAKE_RUNTIME_WRITE_STAMP_ORDER_H
#define WAKE_RUNTIME_WRITE_STAMP_ORDER_H

#include "lib/format/clock.h"
#include "lib/format/record.h"
#include "lib/runtime/state/thread.h"

enum { WAKE_STAMP_LEAD_MAX_NS = 20000 };

/* Returns the ticks for a record in `lane`, given those that the counter shows. */
static inline uint64_t wake_stamp_in_order(struct wake_thread *thread, const struct wake_lane *lane,
                                           uint64_t ticks)
{
    const struct wake_lane *fast = &thread->lanes[WAKE_LANE_MAIN];
    uint64_t now = lane->context.counter + ticks;
    uint64_t lead = thread->ordered_counter + (lane != thread->ordered_lane) - now;
    bool is_behind = lead < WAKE_TICKS_MAX - ticks &&
                     (lead * lane->context.scale >> 32) < WAKE_STAMP_LEAD_MAX_NS;
    if (lane == fast && !is_behind)
        return ticks;
    lead = is_behind ? lead : 0;
    /* The fast path leaves no note of its last record. */
    if (!lead && lane != fast && fast->chunk && ticks < WAKE_TICKS_MAX)
        lead = 1;
    thread->ordered_lane = lane;
    thread->ordered_counter = now + lead;
    return ticks + lead;
}

/* Comes after each record of the slow path. */
static inline void wake_stamp_guard_order(struct wake_thread *thread, uint32_t counter_kind)
{
    struct wake_lane *fast = &thread->lanes[WAKE_LANE_MAIN];
    if (fast->window && thread->ordered_counter - wake_counter(counter_kind) < WAKE_TICKS_MAX)
        fast->window = 0;
}

#endif
