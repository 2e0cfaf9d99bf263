/*
 * What the interface needs from Windows at compile time. Include lib/os/system.h instead.
 *
 * A handle is a HANDLE, which has 32 significant bits, and no descriptor of the C runtime: a
 * process may hold several of those. Paths are UTF-8. Those that the library gives have slashes.
 */
#ifndef WAKE_OS_WINDOWS_H
#define WAKE_OS_WINDOWS_H

#include <errno.h>
#include <limits.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#ifndef ESTALE
#define ESTALE 141 /* the first that the C runtime leaves free */
#endif

/* Windows has none of these. */
#define WAKE_SYSLOG_SOCKET "/dev/log"
#define WAKE_ZONE_FOLDER "/usr/share/zoneinfo"
#define WAKE_LOCAL_ZONE_FILE "/etc/localtime"
#define WAKE_JOURNAL_SOCKET "/run/systemd/journal/socket"

enum { WAKE_HAS_TRACE = 1, WAKE_PATH_MAX = 4096, WAKE_STDOUT = 1, WAKE_STDERR = 2 };

#define WAKE_LIBC_IS_GLIBC 0
#define WAKE_TLS_MODEL

struct wake_mutex {
    void *lock; /* an SRWLOCK */
};

struct wake_once {
    void *once; /* an INIT_ONCE */
};
#define WAKE_ONCE_INIT \
    {                  \
        NULL           \
    }

/* Nothing interrupts a thread here. */
struct wake_interruptions {
    char none;
};
#define WAKE_HOLD_CANCELLATION (void)0

uint64_t wake_wall_ns(void);
uint64_t wake_monotonic_ns(void);
uint64_t wake_boot_ns(void);

static inline bool wake_path_is_absolute(const char *path)
{
    return *path == '/' || *path == '\\' || (*path && path[1] == ':');
}

#endif
