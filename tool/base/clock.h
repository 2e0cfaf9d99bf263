/* The clock that events are stamped by. */
#ifndef WAKE_TOOL_BASE_CLOCK_H
#define WAKE_TOOL_BASE_CLOCK_H

#include "lib/format/clock.h"

static inline uint64_t wall_clock_ns(void)
{
    return wake_wall_ns();
}

#endif
