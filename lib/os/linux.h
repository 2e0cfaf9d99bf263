/* What the interface needs from Linux at compile time. Include lib/os/system.h instead. */
#ifndef WAKE_OS_LINUX_H
#define WAKE_OS_LINUX_H

enum { WAKE_HAS_TRACE = 1 };

struct wake_mutex {
    pthread_mutex_t mutex;
};

/* As wake_file_open_to_write, with the arguments of openat. */
int wake_linux_open_to_write(int fd, int folder, const char *path, int flags);

/* What raw system calls take, whatever the size of the C library's time_t. */
struct wake_linux_time {
    long seconds, ns;
};

/* How far this process's time namespace is ahead of the machine, modulo 2^64. */
extern struct wake_clock_offsets {
    uint64_t monotonic_ns, boot_ns;
} wake_clock_offsets __attribute__((visibility("hidden")));

static inline uint64_t wake_monotonic_ns(void)
{
    return wake_unix_clock_ns(CLOCK_MONOTONIC) - wake_clock_offsets.monotonic_ns;
}

static inline uint64_t wake_boot_ns(void)
{
    return wake_unix_clock_ns(CLOCK_BOOTTIME) - wake_clock_offsets.boot_ns;
}

static inline const char *wake_find_or_end(const char *text, char wanted)
{
    return strchrnul(text, wanted);
}

static inline const char *wake_find_last(const char *bytes, char wanted, size_t length)
{
    return memrchr(bytes, wanted, length);
}

#endif
