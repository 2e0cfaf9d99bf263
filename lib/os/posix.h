/*
 * What the interface needs from any POSIX system at compile time. Include lib/os/system.h instead.
 */
#ifndef WAKE_OS_POSIX_H
#define WAKE_OS_POSIX_H

#include <stdatomic.h>

enum { WAKE_HAS_TRACE = 0 };

/* Not pthread's, which need not be free when it is all zero. */
struct wake_mutex {
    _Atomic uint32_t is_held;
};

static inline uint64_t wake_monotonic_ns(void)
{
    return wake_unix_clock_ns(CLOCK_MONOTONIC);
}

static inline uint64_t wake_boot_ns(void)
{
    return wake_monotonic_ns();
}

#endif
