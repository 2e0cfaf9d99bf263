/*
 * A lane's context says who writes, and turns ticks into time. It runs out with each segment of the
 * clock (lib/format/clock.h). Renewing it is also the process's sign of life.
 */
#ifndef WAKE_RUNTIME_WRITE_CONTEXT_H
#define WAKE_RUNTIME_WRITE_CONTEXT_H

#include "lib/runtime/state/thread.h"

/* `start` counts ticks on the line that the lane remembers. */
static inline void wake_context_enter_segment(struct wake_lane *lane, uint64_t start)
{
    const struct wake_clock_line *line = &lane->renewal.line;
    struct wake_header *header = lane->renewal.header;
    lane->context.counter = line->counter + start;
    lane->context.ns = wake_line_ns(line, start);
    lane->window = line->window;
    if (header->active_ns < lane->context.ns)
        atomic_store_explicit(&header->active_ns, lane->context.ns, memory_order_relaxed);
}

/* Gives the lane the context that holds now. Returns its window, which a handler may then close. */
uint64_t wake_context_renew(struct wake_runtime *runtime, const struct wake_thread *thread,
                            struct wake_lane *lane);

#endif
