/* Files that are open. */
#include <stdarg.h>

#include "lib/os/file.h"
#include "lib/os/life.h"
#include "tool/shim/handles.h"

static ssize_t count_or_errno(int64_t result)
{
    return result < 0 ? with_errno((int)result) : result;
}

ssize_t read(int fd, void *bytes, size_t size)
{
    return count_or_errno(wake_file_read(library_handle(fd), bytes, size));
}

ssize_t write(int fd, const void *bytes, size_t size)
{
    DWORD written = 0;
    if (!WriteFile(handle_of(fd), bytes, size < INT_MAX ? (DWORD)size : INT_MAX, &written, NULL))
        return unless_failed(FALSE);
    return written;
}

off_t lseek(int fd, off_t offset, int whence)
{
    LARGE_INTEGER place = {.QuadPart = offset};
    if (GetFileType(handle_of(fd)) != FILE_TYPE_DISK)
        return with_errno(-ESPIPE);
    return SetFilePointerEx(handle_of(fd), place, &place, (DWORD)whence) ? place.QuadPart
                                                                         : unless_failed(FALSE);
}

/* Windows moves the position, which a script may share. */
ssize_t pread(int fd, void *bytes, size_t size, off_t offset)
{
    off_t position = lseek(fd, 0, SEEK_CUR);
    if (position < 0)
        return -1;
    int64_t got = wake_file_read_at(library_handle(fd), bytes, size, offset);
    lseek(fd, position, SEEK_SET);
    return count_or_errno(got);
}

ssize_t pwrite(int fd, const void *bytes, size_t size, off_t offset)
{
    return wake_file_write_at(library_handle(fd), bytes, size, offset) ? (ssize_t)size
                                                                       : unless_failed(FALSE);
}

int close(int fd)
{
    return fd < 0 ? with_errno(-EBADF) : unless_failed(CloseHandle(handle_of(fd)));
}

int dup(int fd)
{
    HANDLE self = GetCurrentProcess(), copy = NULL;
    if (!DuplicateHandle(self, handle_of(fd), self, &copy, 0, FALSE, DUPLICATE_SAME_ACCESS))
        return unless_failed(FALSE);
    return wake_win32_result(copy);
}

int isatty(int fd)
{
    DWORD mode = 0;
    return GetConsoleMode(handle_of(fd), &mode);
}

FILE *fdopen(int fd, const char *mode)
{
    int runtime_fd = fd < 0 ? -1 : _open_osfhandle((intptr_t)handle_of(fd), 0);
    return runtime_fd < 0 ? NULL : _fdopen(runtime_fd, *mode == 'w' ? "wb" : "rb");
}

int ftruncate(int fd, off_t size)
{
    return unless_failed(wake_file_lengthen(library_handle(fd), (uint64_t)size));
}

int fallocate(int fd, int mode, off_t offset, off_t size)
{
    (void)fd, (void)mode, (void)offset, (void)size;
    return with_errno(-ENOTSUP);
}

int fdatasync(int fd)
{
    return unless_failed(FlushFileBuffers(handle_of(fd)));
}

int futimens(int fd, const struct timespec times[2])
{
    FILETIME modified = file_time_of(times[1]);
    return unless_failed(SetFileTime(handle_of(fd), NULL, NULL, &modified));
}

/* Nobody can read what is locked, so these bytes lie far beyond the end of any file. */
static int set_lock(int fd, const struct flock *lock)
{
    OVERLAPPED place = {.Offset = (DWORD)lock->l_start, .OffsetHigh = 1 << 29};
    if (lock->l_type == F_UNLCK)
        return unless_failed(UnlockFileEx(handle_of(fd), 0, (DWORD)lock->l_len, 0, &place));
    if (LockFileEx(handle_of(fd), LOCKFILE_EXCLUSIVE_LOCK | LOCKFILE_FAIL_IMMEDIATELY, 0,
                   (DWORD)lock->l_len, 0, &place))
        return 0;
    return with_errno(GetLastError() == ERROR_LOCK_VIOLATION ? -EAGAIN : wake_win32_error());
}

int fcntl(int fd, int command, ...)
{
    if (command != F_OFD_SETLK)
        return command == F_DUPFD_CLOEXEC ? dup(fd) : 0;
    va_list arguments;
    va_start(arguments, command);
    const struct flock *lock = va_arg(arguments, const struct flock *);
    va_end(arguments);
    return set_lock(fd, lock);
}

int flock(int fd, int operation)
{
    (void)operation;
    return with_errno(wake_file_lock(fd));
}

int getrlimit(int resource, struct rlimit *limit)
{
    enum { HANDLES_MAX = 1 << 24 };
    limit->rlim_cur = resource == RLIMIT_NOFILE ? HANDLES_MAX : wake_file_size_limit();
    return 0;
}
