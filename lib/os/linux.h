/* What the interface needs from Linux at compile time. Include lib/os/system.h instead. */
#ifndef WAKE_OS_LINUX_H
#define WAKE_OS_LINUX_H

#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <stdint.h>
#include <string.h>
#include <time.h>

#define WAKE_SYSLOG_SOCKET "/dev/log"
#define WAKE_ZONE_FOLDER "/usr/share/zoneinfo"
#define WAKE_LOCAL_ZONE_FILE "/etc/localtime"
#define WAKE_JOURNAL_SOCKET "/run/systemd/journal/socket"

enum { WAKE_PATH_MAX = PATH_MAX, WAKE_STDOUT = 1, WAKE_STDERR = 2 };

#ifdef __GLIBC__
#define WAKE_LIBC_IS_GLIBC 1
#else
#define WAKE_LIBC_IS_GLIBC 0
#endif

/*
 * Other models may call malloc on first use, which a signal handler cannot afford. But this one
 * moves all the thread-local data of its object into a small reserve, so a copy of the library
 * inside somebody's plugin must not use it.
 */
#if defined __GLIBC__ && defined WAKE_SHARED_LIBRARY
#define WAKE_TLS_MODEL __attribute__((tls_model("initial-exec")))
#else
#define WAKE_TLS_MODEL
#endif

struct wake_mutex {
    pthread_mutex_t mutex;
};

struct wake_once {
    pthread_once_t once;
};
#define WAKE_ONCE_INIT    \
    {                     \
        PTHREAD_ONCE_INIT \
    }

struct wake_interruptions {
    sigset_t signals;
    int cancel_state;
};

/* As wake_file_open_to_write, with the arguments of openat. */
int wake_linux_open_to_write(int fd, int folder, const char *path, int flags);

static inline uint64_t wake_linux_clock_ns(clockid_t clock)
{
    struct timespec now = {0, 0};
    clock_gettime(clock, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

static inline uint64_t wake_wall_ns(void)
{
    return wake_linux_clock_ns(CLOCK_REALTIME);
}

/* How far this process's time namespace is ahead of the machine, modulo 2^64. */
extern struct wake_clock_offsets {
    uint64_t monotonic_ns, boot_ns;
} wake_clock_offsets __attribute__((visibility("hidden")));

static inline uint64_t wake_monotonic_ns(void)
{
    return wake_linux_clock_ns(CLOCK_MONOTONIC) - wake_clock_offsets.monotonic_ns;
}

static inline uint64_t wake_boot_ns(void)
{
    return wake_linux_clock_ns(CLOCK_BOOTTIME) - wake_clock_offsets.boot_ns;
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
