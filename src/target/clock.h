/* The clock that events are stamped by. */
#ifndef WAKE_TARGET_CLOCK_H
#define WAKE_TARGET_CLOCK_H

#include "format/clock.h"

static inline uint64_t wall_clock_ns(void)
{
    return wake_clock_ns(CLOCK_REALTIME);
}

#endif
