/* Files, pipes, consoles and the debugger. A lock keeps each line whole, in place of a turn. */
#include "lib/os/channel.h"

#include <wchar.h>

#include "lib/os/clock.h"
#include "lib/os/file.h"
#include "lib/os/lock.h"
#include "lib/os/windows/win32.h"

enum {
    ROTATION_CHECK_MS = 100, /* opening a file is dear here */
    PIPE_PATIENCE_MS = 250,
    WIDE_PART_BYTES = 4000, /* a listener to OutputDebugString gets 4,091 at most */
};

static int open_for_lines(const char *path, bool *made)
{
    struct wake_wide_path wide;
    int error = wake_wide_path_of(&wide, path);
    if (error)
        return error;
    /* A device may refuse to append. */
    bool is_device = wake_wide_path_is_device(&wide);
    if (!is_device && wake_win32_has_foreign_link(&wide))
        return -ELOOP;
    int fd =
        wake_win32_open(&wide, is_device ? GENERIC_WRITE : FILE_APPEND_DATA | FILE_READ_ATTRIBUTES,
                        is_device ? OPEN_EXISTING : OPEN_ALWAYS, 0);
    *made = !is_device && GetLastError() != ERROR_ALREADY_EXISTS;
    return fd;
}

int wake_channel_open_file(struct wake_channel *channel, const char *path)
{
    bool made = false;
    int fd = open_for_lines(path, &made);
    if (fd < 0)
        return fd;
    DWORD type = GetFileType(wake_win32_handle(fd)), mode = PIPE_NOWAIT;
    if (type == FILE_TYPE_PIPE)
        SetNamedPipeHandleState(wake_win32_handle(fd), &mode, NULL, NULL);
    channel->made_file = made;
    channel->is_regular = type == FILE_TYPE_DISK;
    wake_file_close(atomic_exchange(&channel->fd, fd));
    return fd;
}

void wake_channel_close(struct wake_channel *channel)
{
    wake_file_close(atomic_exchange(&channel->fd, 0));
}

static bool path_names_handle(const char *path, int fd, struct wake_file_status *held)
{
    struct wake_wide_path wide;
    struct wake_file_status named;
    int opened = wake_wide_path_of(&wide, path);
    if (opened == 0)
        opened = wake_win32_open(&wide, FILE_READ_ATTRIBUTES, OPEN_EXISTING, 0);
    bool is_same = wake_file_status(opened, &named) && wake_file_status(fd, held) &&
                   named.device == held->device && named.inode == held->inode;
    wake_file_close(opened);
    return is_same;
}

void wake_channel_unmake_file(struct wake_channel *channel, const char *path)
{
    struct wake_wide_path wide;
    struct wake_file_status held;
    if (channel->made_file && path_names_handle(path, channel->fd, &held) && !held.length &&
        wake_wide_path_of(&wide, path) == 0)
        DeleteFileW(wide.text);
}

/* It does not end inside a character. */
static size_t wide_part_length(const char *text, size_t length)
{
    if (length <= WIDE_PART_BYTES)
        return length;
    size_t part = WIDE_PART_BYTES;
    while (part > WIDE_PART_BYTES - 3 && (text[part] & 0xc0) == 0x80)
        part--;
    return part;
}

/* To a console, or if that is NULL to the debugger. Not inlined, for the sake of the stack. */
__attribute__((noinline)) static int write_as_wide(HANDLE console, const char *line, size_t length)
{
    wchar_t wide[WIDE_PART_BYTES + 1];
    for (size_t part = 0; length; line += part, length -= part) {
        part = wide_part_length(line, length);
        DWORD count =
            (DWORD)MultiByteToWideChar(CP_UTF8, 0, line, (int)part, wide, WIDE_PART_BYTES);
        wide[count] = L'\0';
        if (!console)
            OutputDebugStringW(wide);
        else if (!WriteConsoleW(console, wide, count, &count, NULL))
            return wake_win32_error();
    }
    return 0;
}

/*
 * The C runtime appends by seeking before each write, so a stream's position may lie in old text.
 */
static int append_to_file(HANDLE file, const char *line, size_t length)
{
    OVERLAPPED end = {0};
    DWORD written = 0;
    end.Offset = end.OffsetHigh = MAXDWORD;
    if (WriteFile(file, line, (DWORD)length, &written, &end) ||
        (GetLastError() == ERROR_IO_PENDING && GetOverlappedResult(file, &end, &written, TRUE)))
        return written == length ? 0 : -ENOSPC;
    return wake_win32_error();
}

/* A pipe that does not wait takes nothing unless all of it fits, so smaller parts are tried. */
static int write_all_bytes(HANDLE file, const char *bytes, size_t length, atomic_bool *stalled)
{
    uint64_t progress_ns = wake_monotonic_ns();
    for (DWORD most = INT_MAX, written = 0; length; bytes += written, length -= written) {
        DWORD part = length < most ? (DWORD)length : most;
        if (!WriteFile(file, bytes, part, &written, NULL))
            return wake_win32_error();
        if (written) {
            progress_ns = wake_monotonic_ns();
            continue;
        }
        if (*stalled || wake_monotonic_ns() - progress_ns > PIPE_PATIENCE_MS * WAKE_NS_PER_MS) {
            *stalled = true;
            return -EAGAIN;
        }
        most = (part + 1) / 2;
        Sleep(1);
    }
    *stalled = false;
    return 0;
}

/* A console would take bytes for its code page. */
static int write_line_to(HANDLE file, struct wake_channel *channel, const char *line, size_t length)
{
    DWORD type = channel->is_regular ? FILE_TYPE_DISK : GetFileType(file), mode = 0;
    if (type == FILE_TYPE_DISK)
        return append_to_file(file, line, length);
    if (type == FILE_TYPE_CHAR && GetConsoleMode(file, &mode))
        return write_as_wide(file, line, length);
    return write_all_bytes(file, line, length, &channel->stalled);
}

/* If it cannot open the new file, the program still writes to the old one. */
static void follow_rotation(struct wake_channel *channel, const char *path, uint64_t ns)
{
    const uint64_t interval = ROTATION_CHECK_MS * WAKE_NS_PER_MS;
    struct wake_file_status held;
    /* Threads come in any order, so a time may be a little older than the last look. */
    if (!channel->is_regular || ns - channel->path_checked_ns + interval < 2 * interval)
        return;
    channel->path_checked_ns = ns;
    if (!path_names_handle(path, channel->fd, &held))
        wake_channel_open_file(channel, path);
}

int wake_channel_append(struct wake_channel *channel, const char *path,
                        struct wake_write_turn *turn, uint32_t tid, uint64_t ns, const char *line,
                        size_t length)
{
    struct wake_mutex *lock = &wake_win32_shared()->files_lock;
    (void)turn, (void)tid;
    wake_mutex_lock(lock);
    follow_rotation(channel, path, ns);
    int error = write_line_to(wake_win32_handle(channel->fd), channel, line, length);
    wake_mutex_unlock(lock);
    return error;
}

int wake_stream_write(int fd, struct wake_channel *channel, struct wake_write_turn *turn,
                      uint32_t tid, const char *line, size_t length)
{
    (void)turn, (void)tid;
    /* With no lock: it raises an exception, which the program's handler may log. */
    if (fd == WAKE_DEBUGGER)
        return write_as_wide(NULL, line, length);
    HANDLE stream = GetStdHandle(fd == WAKE_STDOUT ? STD_OUTPUT_HANDLE : STD_ERROR_HANDLE);
    if (!stream || stream == INVALID_HANDLE_VALUE)
        return -EBADF;
    struct wake_mutex *lock = &wake_win32_shared()->streams_lock;
    wake_mutex_lock(lock);
    int error = write_line_to(stream, channel, line, length);
    wake_mutex_unlock(lock);
    return error;
}
