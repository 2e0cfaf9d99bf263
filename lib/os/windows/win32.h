/* What the files of this folder share. The command's Windows half may use it too. */
#ifndef WAKE_OS_WINDOWS_WIN32_H
#define WAKE_OS_WINDOWS_WIN32_H

#if !defined _WIN32_WINNT || _WIN32_WINNT < 0x0602
#undef _WIN32_WINNT
#define _WIN32_WINNT 0x0602
#endif
#ifndef WIN32_LEAN_AND_MEAN
#define WIN32_LEAN_AND_MEAN
#endif
#include <windows.h>

#include "lib/os/system.h"

#ifdef _MSC_VER
#pragma comment(lib, "advapi32")
#endif

enum { WAKE_SHARE_ALL = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE };

static inline HANDLE wake_win32_handle(int fd)
{
    return fd > 0 ? (HANDLE)(intptr_t)fd : NULL;
}

enum { WAKE_WIN32_NS_PER_TICK = 100 };

/* Since 1970. */
static inline uint64_t wake_win32_time_ns(FILETIME time)
{
    uint64_t ticks = (uint64_t)time.dwHighDateTime << 32 | time.dwLowDateTime;
    return (ticks - UINT64_C(116444736000000000)) * WAKE_WIN32_NS_PER_TICK;
}

/* GetLastError, as a negative errno. */
int wake_win32_error(void);
/* The number of a handle from CreateFile, or else that error. */
int wake_win32_result(HANDLE opened);

/* Functions that some versions lack, or that are in no library which every program links. */
enum wake_win32_extra {
    WAKE_SHUTDOWN_IN_PROGRESS,
    WAKE_QUERY_PROCESS,
    WAKE_QUERY_SYSTEM,
    WAKE_QUERY_VOLUME,
    WAKE_THREAD_DESCRIPTION,
    WAKE_WIN32_EXTRAS,
};

/*
 * NULL if it is missing. The first call of this and of the next takes the loader's lock, which
 * comes before all of ours. So wake_list_loaded_objects makes both calls.
 */
typedef void wake_win32_function(void);
wake_win32_function *wake_win32_find(enum wake_win32_extra extra);
/* "" if it is unknown. */
const char *wake_win32_program_path(void);

/* Whether ExitProcess has begun, and so has ended every other thread wherever it was. */
bool wake_win32_is_exiting(void);

/* Paths. */

struct wake_wide_path {
    wchar_t text[WAKE_PATH_MAX + 8];
};

/* Absolute, and in the form that has no limit of 260 characters if it needs that. */
int wake_wide_path_of(struct wake_wide_path *wide, const char *path);
int wake_wide_path_in(struct wake_wide_path *wide, int folder, const char *name);
bool wake_wide_path_is_device(const struct wake_wide_path *wide);
/* Leaves `path` empty if it fails. */
int wake_narrow_path(char *path, size_t size, const wchar_t *wide);
/* As much as fits with a terminator, in whole characters. */
void wake_narrow_text(char *text, size_t size, const wchar_t *wide);

/* Shares the file with everybody. One that it creates is this user's alone. */
int wake_win32_open(const struct wake_wide_path *path, DWORD access, DWORD disposition,
                    DWORD flags);

/* Users. */

/* Gives all rights to the process's user, and none to anybody else. It points into itself. */
struct wake_private_access {
    SECURITY_ATTRIBUTES attributes;
    SECURITY_DESCRIPTOR descriptor;
    DWORD user[SECURITY_MAX_SID_SIZE / sizeof(DWORD)];
    DWORD list[(sizeof(ACL) + sizeof(ACCESS_ALLOWED_ACE) + SECURITY_MAX_SID_SIZE) / sizeof(DWORD)];
};

int wake_private_access_make(struct wake_private_access *access);
/* False on a file system such as FAT, which gives each file to everybody. */
bool wake_win32_has_owners(int fd);
/* True also where files have no owners. */
bool wake_win32_is_own_file(int fd);
/* Whether a step is a link or junction of neither the user, the system nor its administrators. */
bool wake_win32_has_foreign_link(struct wake_wide_path *path);

/* What all copies of the library in a process share, besides the runtime's state. */

struct wake_win32_shared {
    struct wake_mutex views_lock, streams_lock, files_lock;
    struct wake_view_page *views; /* see mapping.c */
    struct kept_text *_Atomic texts;
    struct wake_once serial_once; /* see threads.c */
    DWORD serial_slot;
    _Atomic uint32_t serials_given;
    void *_Atomic state; /* see lib/os/shared_state.h */
};

struct wake_win32_shared *wake_win32_shared(void);
/* A copy that lasts as long as the process, and only one for each text; or NULL. */
const char *wake_win32_keep(const char *text);

#endif
