#include "tool/base/write_buffer.h"

#include <errno.h>
#include <poll.h>
#include <unistd.h>

static int poll_output(int fd, int timeout_ms)
{
    struct pollfd output = {.fd = fd, .events = POLLOUT};
    return poll(&output, 1, timeout_ms) == 1 ? output.revents : 0;
}

void write_buffer(int fd, struct wake_buffer *bytes, int *error)
{
    if (bytes->failed && !*error)
        *error = ENOMEM;
    for (size_t done = 0; done < bytes->length && !*error;) {
        ssize_t written = write(fd, bytes->data + done, bytes->length - done);
        if (written >= 0)
            done += (size_t)written;
        else if (errno == EAGAIN)
            poll_output(fd, -1);
        else if (errno != EINTR)
            *error = errno;
    }
    bytes->length = 0;
}

bool reader_has_left(int fd)
{
    return poll_output(fd, 0) & (POLLERR | POLLHUP);
}
