#include "lib/os/unix/calls.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/os/channel.h"
#include "lib/os/clock.h"
#include "lib/os/streams.h"

int wake_call_open(const char *path, int flags)
{
    WAKE_HOLD_CANCELLATION;
    struct stat status;
    if (lstat(path, &status) != 0 || !S_ISLNK(status.st_mode) ||
        (status.st_uid != 0 && status.st_uid != geteuid()))
        flags |= O_NOFOLLOW;
    return wake_result_or_errno(open(path, flags | O_CLOEXEC | O_NONBLOCK, S_IRUSR | S_IWUSR));
}

int wake_call_connect(const struct sockaddr_un *address, int type)
{
    WAKE_HOLD_CANCELLATION;
    int fd = socket(AF_UNIX, type, 0);
    if (fd < 0)
        return -errno;
    if (fcntl(fd, F_SETFD, FD_CLOEXEC) >= 0 && fcntl(fd, F_SETFL, O_NONBLOCK) >= 0 &&
        connect(fd, (const struct sockaddr *)address, sizeof *address) == 0)
        return fd;
    int error = errno;
    close(fd);
    return -error;
}

void wake_call_close(int fd)
{
    WAKE_HOLD_CANCELLATION;
    close(fd);
}

int wake_call_replace(int opened, int held)
{
    return dup2(opened, held) < 0 || fcntl(held, F_SETFD, FD_CLOEXEC) < 0 ? -errno : held;
}

/* The last two files of each channel: the old one is still open while the new one replaces it. */
static _Atomic uint64_t channel_files[WAKE_CHANNEL_TAGS][2];

static uint64_t file_mark(int fd)
{
    struct stat status;
    if (fstat(fd, &status) != 0)
        return 0;
    return ((uint64_t)status.st_dev * 0x9e3779b97f4a7c15U + (uint64_t)status.st_ino) << 1 | 1;
}

int wake_call_mark(int fd, unsigned tag)
{
    uint64_t mark = file_mark(fd), last = channel_files[tag][0];
    if (!mark)
        return -errno;
    if (mark != last) {
        channel_files[tag][1] = last;
        channel_files[tag][0] = mark;
    }
    return 0;
}

bool wake_call_has_mark(int fd, unsigned tag)
{
    uint64_t mark = file_mark(fd);
    return mark && (mark == channel_files[tag][0] || mark == channel_files[tag][1]) &&
           fcntl(fd, F_GETFL) & O_NONBLOCK;
}

long wake_call_write(int fd, const char *bytes, size_t length)
{
    WAKE_HOLD_CANCELLATION;
    return write(fd, bytes, length);
}

int wake_call_send(int fd, const char *bytes, size_t length)
{
    WAKE_HOLD_CANCELLATION;
    return wake_result_or_errno(send(fd, bytes, length, MSG_NOSIGNAL));
}

int wake_call_await_room(int fd, long *ns)
{
    WAKE_HOLD_CANCELLATION;
    struct pollfd room = {.fd = fd, .events = POLLOUT};
    uint64_t start = wake_monotonic_ns();
    int ready = wake_result_or_errno(poll(&room, 1, (int)(*ns / (long)WAKE_NS_PER_MS)));
    uint64_t waited = wake_monotonic_ns() - start;
    *ns = waited < (uint64_t)*ns ? *ns - (long)waited : 0;
    return ready;
}

void wake_streams_prepare(void)
{
}

bool wake_stream_may_be_file(int fd)
{
    (void)fd;
    return true;
}

int wake_stream_in_sandbox(int fd)
{
    return fd;
}

void wake_call_note_pending(sigset_t *pending)
{
    sigpending(pending);
}

/* Not every system has sigtimedwait. */
void wake_call_discard_signal(int number)
{
    WAKE_HOLD_CANCELLATION;
    sigset_t set;
    if (sigpending(&set) != 0 || !sigismember(&set, number))
        return;
    sigemptyset(&set);
    sigaddset(&set, number);
    sigwait(&set, &number);
}
