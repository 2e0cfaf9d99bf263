#include "lib/os/life.h"

#include "lib/os/windows/win32.h"

/* Nobody can read what is locked, so the lock is on a byte far beyond the end of the file. */
static OVERLAPPED place_of_lock(void)
{
    OVERLAPPED place = {0};
    place.OffsetHigh = WAKE_WINDOWS_LOCK_OFFSET >> 32;
    return place;
}

static int try_file_lock(int fd, DWORD flags)
{
    OVERLAPPED place = place_of_lock();
    return LockFileEx(wake_win32_handle(fd), flags | LOCKFILE_FAIL_IMMEDIATELY, 0, 1, 0, &place)
               ? 0
               : wake_win32_error();
}

int wake_file_lock(int fd)
{
    return try_file_lock(fd, LOCKFILE_EXCLUSIVE_LOCK);
}

void wake_file_unlock(int fd)
{
    OVERLAPPED place = place_of_lock();
    UnlockFileEx(wake_win32_handle(fd), 0, 1, 0, &place);
}

enum wake_life wake_file_lock_state(int fd)
{
    /* Shared, so that two who ask at once do not take each other for the program. */
    int error = try_file_lock(fd, 0);
    if (error)
        return error == -EWOULDBLOCK ? WAKE_LIFE_RUNNING : WAKE_LIFE_UNKNOWN;
    wake_file_unlock(fd);
    return WAKE_LIFE_ENDED;
}

/* Each view holds a duplicate of its file's handle: see mapping.c. */
bool wake_mapping_keeps_lock(int fd)
{
    (void)fd;
    return true;
}

enum wake_life wake_process_life(uint32_t pid)
{
    HANDLE process = OpenProcess(SYNCHRONIZE, FALSE, pid);
    if (!process)
        return GetLastError() == ERROR_INVALID_PARAMETER ? WAKE_LIFE_ENDED : WAKE_LIFE_UNKNOWN;
    bool has_ended = WaitForSingleObject(process, 0) == WAIT_OBJECT_0;
    CloseHandle(process);
    return has_ended ? WAKE_LIFE_ENDED : WAKE_LIFE_RUNNING;
}
