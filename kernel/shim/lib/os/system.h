/* Stands in for lib/os/system.h: the system is the kernel itself. Its clocks are safe in an NMI. */
#pragma once
#include <linux/ktime.h>
#include <linux/string.h>

struct wake_interruptions {
    int unused;
};

static inline uint64_t wake_wall_ns(void)
{
    return ktime_get_real_fast_ns();
}

static inline uint64_t wake_monotonic_ns(void)
{
    return ktime_get_mono_fast_ns();
}

static inline uint64_t wake_boot_ns(void)
{
    return ktime_get_boot_fast_ns();
}

static inline const char *wake_find_or_end(const char *text, char wanted)
{
    return strchrnul(text, wanted);
}

static inline const char *wake_find_last(const char *bytes, char wanted, size_t length)
{
    while (length--)
        if (bytes[length] == wanted)
            return bytes + length;
    return NULL;
}
