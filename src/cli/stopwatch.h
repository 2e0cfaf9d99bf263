/* The clock that paces what is drawn on a terminal. */
#ifndef WAKE_CLI_STOPWATCH_H
#define WAKE_CLI_STOPWATCH_H

#include "format/clock.h"

static inline uint64_t monotonic_ms(void)
{
    return wake_clock_ns(CLOCK_MONOTONIC) / WAKE_NS_PER_MS;
}

#endif
