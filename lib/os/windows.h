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
#include <stdlib.h>
#include <string.h>

#ifndef ESTALE
#define ESTALE 141 /* the first that the C runtime leaves free */
#endif

/* Windows has none of these. */
#define WAKE_SYSLOG_SOCKET "/dev/log"
#define WAKE_ZONE_FOLDER "/usr/share/zoneinfo"
#define WAKE_LOCAL_ZONE_FILE "/etc/localtime"
#define WAKE_JOURNAL_SOCKET "/run/systemd/journal/socket"

enum { WAKE_PATH_MAX = 4096, WAKE_STDOUT = 1, WAKE_STDERR = 2, WAKE_DEBUGGER = 3 };

enum { WAKE_HAS_TRACE = 1, WAKE_HAS_DEBUGGER = 1, WAKE_CAN_MAP_OVER = 0, WAKE_CAN_DISCARD = 0 };

#define WAKE_LIBC_IS_GLIBC 0

#ifdef __clang__
#define WAKE_THREAD_LOCAL _Thread_local
#define WAKE_OF_THIS_THREAD(variable) variable
#else /* gcc's own are emulated with malloc and abort, so this is what the system's would be */
#define WAKE_THREAD_LOCAL __attribute__((section(".tls$")))
#define WAKE_OF_THIS_THREAD(variable) (*(__typeof__(variable) *)wake_thread_copy_of(&(variable)))

static inline void *wake_thread_copy_of(const void *variable)
{
    extern const char wake_tls_start __asm__("_tls_start");
    extern const uint32_t wake_tls_index __asm__("_tls_index");
    char *const *blocks = NULL;
    __asm__("{movq %%gs:0x58, %0|mov %0, gs:[0x58]}" : "=r"(blocks));
    return blocks[wake_tls_index] + ((uintptr_t)variable - (uintptr_t)&wake_tls_start);
}
#endif

/* Microsoft's C runtime runs no destructor functions, but each DLL has its own atexit. */
#define WAKE_AT_UNLOAD(function)                                           \
    static void function(void);                                            \
    __attribute__((constructor(101))) static void function##_prepare(void) \
    {                                                                      \
        atexit(function);                                                  \
    }                                                                      \
    static void function(void)

/* A program may log between a call that failed and its GetLastError. */
struct wake_saved_errors {
    int number;
    uint32_t last_error;
};
struct wake_saved_errors wake_errors_save(void);
void wake_errors_restore(const struct wake_saved_errors *saved);
#define WAKE_KEEP_ERRNO                                   \
    __attribute__((cleanup(wake_errors_restore), unused)) \
    const struct wake_saved_errors saved_errors = wake_errors_save()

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

uint32_t wake_own_thread_serial(void);

uint64_t wake_wall_ns(void);
uint64_t wake_monotonic_ns(void);
uint64_t wake_boot_ns(void);

enum { WAKE_ZONE_RULE_SIZE = 128 };
bool wake_system_zone_rule(char rule[WAKE_ZONE_RULE_SIZE]);

static inline bool wake_path_is_absolute(const char *path)
{
    return *path == '/' || *path == '\\' || (*path && path[1] == ':');
}

#endif
