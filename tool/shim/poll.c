/* Windows cannot wait for an anonymous pipe, so this looks at it again and again. */
#include "tool/shim/handles.h"

#include <winternl.h>

enum { LOOK_EVERY_MS = 5, PIPE_IS_CLOSING = 4 };

/* After an end or an error the next read does not wait either. */
static bool can_read(HANDLE pipe)
{
    DWORD waiting = 0;
    return !PeekNamedPipe(pipe, NULL, 0, NULL, &waiting, NULL) || waiting;
}

/* Not every pipe may be asked, but a write to one fails for no other cause. */
static bool reader_has_left(int fd)
{
    IO_STATUS_BLOCK status;
    FILE_PIPE_LOCAL_INFORMATION pipe;
    if (fd == STDOUT_FILENO && ferror(stdout))
        return true;
    return NtQueryInformationFile(handle_of(fd), &status, &pipe, sizeof pipe,
                                  FilePipeLocalInformation) == 0 &&
           pipe.NamedPipeState == PIPE_IS_CLOSING;
}

static short events_of(const struct pollfd *watched)
{
    if (GetFileType(handle_of(watched->fd)) != FILE_TYPE_PIPE)
        return watched->events;
    if (watched->events & POLLOUT)
        return reader_has_left(watched->fd) ? POLLERR : POLLOUT;
    return can_read(handle_of(watched->fd)) ? POLLIN : 0;
}

int poll(struct pollfd *watched, unsigned count, int timeout_ms)
{
    if (!count) {
        Sleep((DWORD)timeout_ms);
        return 0;
    }
    for (ULONGLONG start = GetTickCount64(); !(watched->revents = events_of(watched));
         Sleep(LOOK_EVERY_MS))
        if (timeout_ms >= 0 && GetTickCount64() - start >= (ULONGLONG)timeout_ms)
            return 0;
    return 1;
}
