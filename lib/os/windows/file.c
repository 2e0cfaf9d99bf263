#include "lib/os/file.h"

#include <wchar.h>

#include "lib/os/windows/win32.h"

int wake_win32_open(const struct wake_wide_path *path, DWORD access, DWORD disposition, DWORD flags)
{
    struct wake_private_access private_access;
    bool may_create = disposition != OPEN_EXISTING;
    if (may_create && wake_private_access_make(&private_access) != 0)
        return -EACCES;
    /* The server of a pipe must not be able to act as this user. */
    if (wcsncmp(path->text, L"\\\\", 2) == 0 && path->text[2] != L'?')
        flags |= SECURITY_SQOS_PRESENT | SECURITY_IDENTIFICATION;
    return wake_win32_result(CreateFileW(path->text, access, WAKE_SHARE_ALL,
                                         may_create ? &private_access.attributes : NULL,
                                         disposition, flags, NULL));
}

static int open_existing_path(const char *path, DWORD access)
{
    struct wake_wide_path wide;
    int error = wake_wide_path_of(&wide, path);
    return error ? error : wake_win32_open(&wide, access, OPEN_EXISTING, 0);
}

int wake_file_open(const char *path)
{
    return open_existing_path(path, GENERIC_READ);
}

int wake_file_open_to_write(int fd, const char *path)
{
    (void)fd;
    return open_existing_path(path, GENERIC_READ | GENERIC_WRITE);
}

int wake_file_reopen(const char *path, uint64_t device, uint64_t inode)
{
    struct wake_file_status status;
    int fd = open_existing_path(path, GENERIC_READ | GENERIC_WRITE);
    if (fd < 0 ||
        (wake_file_status(fd, &status) && status.device == device && status.inode == inode))
        return fd;
    wake_file_close(fd);
    return -ESTALE;
}

void wake_file_close(int fd)
{
    if (fd > 0)
        CloseHandle(wake_win32_handle(fd));
}

static OVERLAPPED place_in_file(int64_t offset)
{
    OVERLAPPED place = {0};
    place.Offset = (DWORD)offset;
    place.OffsetHigh = (DWORD)(offset >> 32);
    return place;
}

static int64_t read_from_place(int fd, void *bytes, size_t size, OVERLAPPED *place)
{
    DWORD got = 0;
    if (ReadFile(wake_win32_handle(fd), bytes, size < INT_MAX ? (DWORD)size : INT_MAX, &got, place))
        return got;
    bool has_ended = GetLastError() == ERROR_HANDLE_EOF || GetLastError() == ERROR_BROKEN_PIPE;
    return has_ended ? 0 : wake_win32_error();
}

int64_t wake_file_read(int fd, void *bytes, size_t size)
{
    return read_from_place(fd, bytes, size, NULL);
}

/* Unlike pread, these two move the handle's position. */
int64_t wake_file_read_at(int fd, void *bytes, size_t size, int64_t offset)
{
    OVERLAPPED place = place_in_file(offset);
    return read_from_place(fd, bytes, size, &place);
}

bool wake_file_write_at(int fd, const void *bytes, size_t size, int64_t offset)
{
    OVERLAPPED place = place_in_file(offset);
    DWORD written = 0;
    return size <= INT_MAX &&
           WriteFile(wake_win32_handle(fd), bytes, (DWORD)size, &written, &place) &&
           written == size;
}

bool wake_file_status(int fd, struct wake_file_status *status)
{
    BY_HANDLE_FILE_INFORMATION found;
    FILE_STANDARD_INFO sizes;
    HANDLE file = wake_win32_handle(fd);
    if (!GetFileInformationByHandle(file, &found) ||
        !GetFileInformationByHandleEx(file, FileStandardInfo, &sizes, sizeof sizes))
        return false;
    *status = (struct wake_file_status){
        .device = found.dwVolumeSerialNumber,
        /* Inverted, so that Linux takes the file for a copy: it may not see a lock of Windows. */
        .inode = ~((uint64_t)found.nFileIndexHigh << 32 | found.nFileIndexLow),
        .length = (uint64_t)sizes.EndOfFile.QuadPart,
        /* Holes and all, since the count of clusters lacks what is still only in memory. */
        .bytes_used = (uint64_t)sizes.EndOfFile.QuadPart,
        .modified_ns = wake_win32_time_ns(found.ftLastWriteTime),
        .names = sizes.DeletePending ? 0 : sizes.NumberOfLinks,
    };
    return true;
}

bool wake_file_lengthen(int fd, uint64_t size)
{
    FILE_END_OF_FILE_INFO end = {.EndOfFile.QuadPart = (LONGLONG)size};
    return SetFileInformationByHandle(wake_win32_handle(fd), FileEndOfFileInfo, &end, sizeof end);
}

uint64_t wake_file_size_limit(void)
{
    return UINT64_MAX;
}
