/* From the shim's descriptors and errno to Win32, for the command's Windows files. */
#ifndef WAKE_TOOL_SHIM_HANDLES_H
#define WAKE_TOOL_SHIM_HANDLES_H

#include "lib/os/windows/win32.h"

static inline HANDLE handle_of(int fd)
{
    static const DWORD standard[] = {STD_INPUT_HANDLE, STD_OUTPUT_HANDLE, STD_ERROR_HANDLE};
    return fd >= 0 && fd <= STDERR_FILENO ? GetStdHandle(standard[fd]) : wake_win32_handle(fd);
}

/* The same file as lib/os names it. */
static inline int library_handle(int fd)
{
    return (int)(intptr_t)handle_of(fd);
}

/* Turns the negative errno of lib/os into -1 and errno. */
static inline int with_errno(int result)
{
    if (result < 0)
        errno = -result;
    return result < 0 ? -1 : result;
}

/* The same for the result of a call of Win32. */
static inline int unless_failed(BOOL succeeded)
{
    return succeeded ? 0 : with_errno(wake_win32_error());
}

/* A FILETIME counts these ticks from 1601. */
#define TICKS_PER_SECOND INT64_C(10000000)
#define SECONDS_BEFORE_1970 INT64_C(11644473600)

static inline FILETIME file_time_of(struct timespec time)
{
    uint64_t ticks = (uint64_t)(time.tv_sec + SECONDS_BEFORE_1970) * TICKS_PER_SECOND +
                     (uint64_t)time.tv_nsec / 100;
    return (FILETIME){(DWORD)ticks, (DWORD)(ticks >> 32)};
}

static inline time_t seconds_of(FILETIME time)
{
    uint64_t ticks = (uint64_t)time.dwHighDateTime << 32 | time.dwLowDateTime;
    return (time_t)(ticks / TICKS_PER_SECOND) - SECONDS_BEFORE_1970;
}

#endif
