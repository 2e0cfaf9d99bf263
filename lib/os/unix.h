/* What linux.h and posix.h share. Include lib/os/system.h instead. */
#ifndef WAKE_OS_UNIX_H
#define WAKE_OS_UNIX_H

#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#include <time.h>

#if defined __APPLE__
#define WAKE_SYSLOG_SOCKET "/var/run/syslog"
#elif defined __FreeBSD__ || defined __NetBSD__ || defined __DragonFly__
#define WAKE_SYSLOG_SOCKET "/var/run/log"
#else
#define WAKE_SYSLOG_SOCKET "/dev/log"
#endif
#define WAKE_ZONE_FOLDER "/usr/share/zoneinfo"
#define WAKE_LOCAL_ZONE_FILE "/etc/localtime"
#define WAKE_JOURNAL_SOCKET "/run/systemd/journal/socket"

enum { WAKE_PATH_MAX = 4096, WAKE_STDOUT = 1, WAKE_STDERR = 2, WAKE_DEBUGGER = -1 };

enum {
    WAKE_HAS_DEBUGGER = 0, /* as an output */
    WAKE_CAN_MAP_OVER = 1, /* pages that are in use, as wake_mapping_alias does */
    WAKE_CAN_DISCARD = 1,  /* on some file systems, as wake_mapping_discard does */
};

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
#define WAKE_THREAD_LOCAL _Thread_local __attribute__((tls_model("initial-exec")))
#else
#define WAKE_THREAD_LOCAL _Thread_local
#endif
#define WAKE_OF_THIS_THREAD(variable) variable

/* Begins a function that runs last at exit, or when its object is unloaded. */
#define WAKE_AT_UNLOAD(function) __attribute__((destructor(101))) static void function(void)

static inline void wake_restore_errno(const int *saved)
{
    errno = *saved;
}

#define WAKE_KEEP_ERRNO \
    __attribute__((cleanup(wake_restore_errno), unused)) const int saved_errno = errno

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

/* The local zone as TZ would spell it, on a system that has no zone files. */
enum { WAKE_ZONE_RULE_SIZE = 1 };
static inline bool wake_system_zone_rule(char rule[WAKE_ZONE_RULE_SIZE])
{
    *rule = '\0';
    return false;
}

/* Tells threads with one id apart, on a system that soon gives an ended thread's id to another. */
static inline uint32_t wake_own_thread_serial(void)
{
    return 0;
}

static inline bool wake_path_is_absolute(const char *path)
{
    return *path == '/';
}

/* Android cannot cancel a thread. */
static inline int wake_cancellation_hold(void)
{
    int before = 0;
#ifndef __ANDROID__
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &before);
#endif
    return before;
}

static inline void wake_cancellation_restore(const int *before)
{
#ifndef __ANDROID__
    int held = 0;
    pthread_setcancelstate(*before, &held);
#endif
    (void)before;
}

/* For the rest of the block, no call acts on a cancellation. */
#define WAKE_HOLD_CANCELLATION                                                            \
    __attribute__((cleanup(wake_cancellation_restore), unused)) const int cancel_before = \
        wake_cancellation_hold()

static inline uint64_t wake_unix_clock_ns(clockid_t clock)
{
    struct timespec now = {0, 0};
    clock_gettime(clock, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

static inline uint64_t wake_wall_ns(void)
{
    return wake_unix_clock_ns(CLOCK_REALTIME);
}

#endif
