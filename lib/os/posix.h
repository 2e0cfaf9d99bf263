/* What the interface needs from any POSIX system at compile time. Include lib/os/system.h instead.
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

static inline const char *wake_find_or_end(const char *text, char wanted)
{
    const char *found = strchr(text, wanted);
    return found ? found : text + strlen(text);
}

static inline const char *wake_find_last(const char *bytes, char wanted, size_t length)
{
    while (length-- > 0)
        if (bytes[length] == wanted)
            return bytes + length;
    return NULL;
}

#endif
