#include "lib/os/windows/win32.h"

struct wake_saved_errors wake_errors_save(void)
{
    DWORD last_error = GetLastError();
    return (struct wake_saved_errors){errno, last_error};
}

void wake_errors_restore(const struct wake_saved_errors *saved)
{
    errno = saved->number;
    SetLastError(saved->last_error);
}

int wake_win32_error(void)
{
    switch (GetLastError()) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_DRIVE:
    case ERROR_BAD_NETPATH:
    case ERROR_BAD_NET_NAME:
    case ERROR_DELETE_PENDING:
        return -ENOENT;
    case ERROR_ACCESS_DENIED:
    case ERROR_PRIVILEGE_NOT_HELD:
    case ERROR_INVALID_OWNER:
        return -EACCES;
    case ERROR_FILE_EXISTS:
    case ERROR_ALREADY_EXISTS:
        return -EEXIST;
    case ERROR_DISK_FULL:
    case ERROR_HANDLE_DISK_FULL:
        return -ENOSPC;
    case ERROR_NOT_ENOUGH_MEMORY:
    case ERROR_OUTOFMEMORY:
    case ERROR_COMMITMENT_LIMIT:
        return -ENOMEM;
    case ERROR_SHARING_VIOLATION:
    case ERROR_USER_MAPPED_FILE:
    case ERROR_PIPE_BUSY:
        return -EBUSY;
    case ERROR_INVALID_NAME:
    case ERROR_BAD_PATHNAME:
    case ERROR_INVALID_PARAMETER:
        return -EINVAL;
    case ERROR_FILENAME_EXCED_RANGE:
    case ERROR_INSUFFICIENT_BUFFER:
    case ERROR_MORE_DATA:
        return -ENAMETOOLONG;
    case ERROR_BROKEN_PIPE:
    case ERROR_NO_DATA:
    case ERROR_PIPE_NOT_CONNECTED:
        return -EPIPE;
    case ERROR_LOCK_VIOLATION:
        return -EWOULDBLOCK;
    case ERROR_DIRECTORY:
        return -ENOTDIR;
    case ERROR_WRITE_PROTECT:
        return -EROFS;
    case ERROR_INVALID_HANDLE:
        return -EBADF;
    case ERROR_NO_UNICODE_TRANSLATION:
        return -EILSEQ;
    default:
        return -EIO;
    }
}

int wake_win32_result(HANDLE opened)
{
    return opened == INVALID_HANDLE_VALUE ? wake_win32_error() : (int)(intptr_t)opened;
}

/* Loads nothing, since it may run under the loader's lock. */
wake_win32_function *wake_win32_find(enum wake_win32_extra extra)
{
    static const char *const names[WAKE_WIN32_EXTRAS] = {
        "RtlDllShutdownInProgress", "NtQueryInformationProcess", "NtQuerySystemInformation",
        "NtQueryVolumeInformationFile", "GetThreadDescription"};
    static wake_win32_function *_Atomic functions[WAKE_WIN32_EXTRAS];
    static _Atomic bool has_looked;
    if (has_looked)
        return functions[extra];
    for (int i = 0; i < WAKE_WIN32_EXTRAS; i++) {
        HMODULE module =
            GetModuleHandleW(i == WAKE_THREAD_DESCRIPTION ? L"kernelbase.dll" : L"ntdll.dll");
        functions[i] = module ? (wake_win32_function *)GetProcAddress(module, names[i]) : NULL;
    }
    has_looked = true;
    return functions[extra];
}

bool wake_win32_is_exiting(void)
{
    BOOLEAN (*in_progress)(void) = (BOOLEAN(*)(void))wake_win32_find(WAKE_SHUTDOWN_IN_PROGRESS);
    return in_progress && in_progress();
}
