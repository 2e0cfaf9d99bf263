/* The clock that paces what the command does now and then. */
#ifndef WAKE_TOOL_BASE_STOPWATCH_H
#define WAKE_TOOL_BASE_STOPWATCH_H

#include "lib/format/clock.h"

static inline uint64_t monotonic_ms(void)
{
    return wake_monotonic_ns() / WAKE_NS_PER_MS;
}

#endif
