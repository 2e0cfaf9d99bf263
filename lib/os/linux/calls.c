#include "lib/os/unix/calls.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "lib/os/channel.h"
#include "lib/os/clock.h"
#include "lib/os/lock.h"
#include "lib/os/place.h"
#include "lib/os/sandbox.h"

enum { KERNEL_SIGSET_BYTES = 8 };

int wake_call_open(const char *path, int flags)
{
    struct wake_file_place place;
    int error = wake_place_find(&place, path);
    if (error)
        return error == WAKE_PLACE_FOREIGN_LINK ? -ELOOP : error;
    flags |= O_CLOEXEC | O_NONBLOCK | O_LARGEFILE | (place.is_descriptor ? 0 : O_NOFOLLOW);
    int opened = wake_result_or_errno(
        syscall(SYS_openat, place.folder, place.name, flags, S_IRUSR | S_IWUSR));
    wake_call_close(place.folder);
    return opened;
}

int wake_call_connect(const struct sockaddr_un *address, int type)
{
    int fd = socket(AF_UNIX, type | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (fd < 0)
        return -errno;
    int error = wake_result_or_errno(syscall(SYS_connect, fd, address, sizeof *address));
    if (error) {
        wake_call_close(fd);
        return error;
    }
    return fd;
}

void wake_call_close(int fd)
{
    syscall(SYS_close, fd);
}

int wake_call_replace(int opened, int held)
{
    return wake_result_or_errno(dup3(opened, held, O_CLOEXEC));
}

/*
 * F_SETSIG does nothing without O_ASYNC, and stays with the open file. So it tells ours from one
 * that the program opened under the same number, even if that is the same file. No program would
 * choose one of these signals for its own input.
 */
static int channel_signal(unsigned tag)
{
    static const uint8_t signals[WAKE_CHANNEL_TAGS] = {
        SIGKILL, SIGILL,  SIGTRAP, SIGABRT, SIGBUS,  SIGFPE,  SIGSEGV, SIGSYS,
        SIGSTOP, SIGTSTP, SIGTTIN, SIGTTOU, SIGXCPU, SIGXFSZ, SIGCONT, SIGVTALRM};
    return signals[tag];
}

int wake_call_mark(int fd, unsigned tag)
{
    return wake_result_or_errno(fcntl(fd, F_SETSIG, channel_signal(tag)));
}

bool wake_call_has_mark(int fd, unsigned tag)
{
    return fcntl(fd, F_GETSIG) == channel_signal(tag);
}

long wake_call_write(int fd, const char *bytes, size_t length)
{
    return syscall(SYS_write, fd, bytes, length);
}

int wake_call_send(int fd, const char *bytes, size_t length)
{
    return wake_result_or_errno(syscall(SYS_sendto, fd, bytes, length, MSG_NOSIGNAL, NULL, 0));
}

/* In place of a poll, which a sandbox may forbid. The caller then simply tries again. */
static int pause_for_room(long *ns)
{
    _Atomic uint32_t never = 0;
    uint64_t start = wake_monotonic_ns();
    if (*ns > 0)
        wake_word_wait(&never, 0, 1);
    *ns -= (long)(wake_monotonic_ns() - start);
    return 1;
}

/* The system call, unlike its wrapper, leaves the time that remains. */
int wake_call_await_room(int fd, long *ns)
{
    if (wake_may_be_in_sandbox())
        return pause_for_room(ns);
    struct pollfd room = {.fd = fd, .events = POLLOUT};
    struct wake_linux_time left = {0, *ns};
    int ready = wake_result_or_errno(syscall(SYS_ppoll, &room, 1, &left, NULL, 0));
    *ns = left.ns;
    return ready;
}

/* A sandbox may kill for sigpending, and discarding looks at the sender instead. */
void wake_call_note_pending(sigset_t *pending)
{
    sigemptyset(pending);
}

/* One that was sent to the thread, and that ours has merged with, is put back. */
void wake_call_discard_signal(int number)
{
    sigset_t set;
    siginfo_t info;
    sigemptyset(&set);
    sigaddset(&set, number);
    long taken = syscall(SYS_rt_sigtimedwait, &set, &info, &(struct wake_linux_time){0},
                         KERNEL_SIGSET_BYTES);
    if (taken > 0 && (info.si_code != SI_USER || info.si_pid != getpid()))
        syscall(SYS_rt_tgsigqueueinfo, getpid(), syscall(SYS_gettid), number, &info);
}
