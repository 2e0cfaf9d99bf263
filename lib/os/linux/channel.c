#include "lib/os/channel.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <time.h>
#include <unistd.h>

enum {
    /* F_SETSIG does nothing without O_ASYNC, and stays with the open file. So it tells ours from
     * one that the program opened under the same number, even if that is the same file. */
    CHANNEL_TAG = SIGSTKFLT,
    /* Programs reuse low numbers first. */
    CHANNEL_FD_FLOOR = 200,
    READER_PATIENCE_NS = 250 * 1000 * 1000,
    KERNEL_SIGSET_BYTES = 8,
};

static int result_or_errno(long result)
{
    return result < 0 ? -errno : (int)result;
}

static void close_uncancelled(int fd)
{
    syscall(SYS_close, fd);
}

static bool is_channel(int fd)
{
    return fd > STDERR_FILENO && fcntl(fd, F_GETSIG) == CHANNEL_TAG;
}

/* Another thread may be about to write to the old number, so that is replaced, never closed. */
static int install_in_channel(struct wake_channel *channel, int opened)
{
    for (int held = atomic_load(&channel->fd);;) {
        if (is_channel(held))
            return result_or_errno(dup3(opened, held, O_CLOEXEC));
        int moved = fcntl(opened, F_DUPFD_CLOEXEC, CHANNEL_FD_FLOOR);
        if (moved < 0)
            moved = fcntl(opened, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
        if (moved < 0)
            return -errno;
        if (atomic_compare_exchange_strong(&channel->fd, &held, moved) || held == moved)
            return moved;
        close_uncancelled(moved);
    }
}

/* Takes `opened`, which is a descriptor or a negative errno. */
static int adopt_into_channel(struct wake_channel *channel, int opened)
{
    if (opened < 0)
        return opened;
    int fd = result_or_errno(fcntl(opened, F_SETSIG, CHANNEL_TAG));
    if (fd == 0)
        fd = install_in_channel(channel, opened);
    close_uncancelled(opened);
    return fd;
}

/* A link is followed only if the user or root made it, as with /dev/stdout. */
static int open_for_lines(const char *path)
{
    int flags = O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC | O_NOCTTY | O_NONBLOCK;
    struct stat link;
    if (lstat(path, &link) != 0 || !S_ISLNK(link.st_mode) ||
        (link.st_uid != 0 && link.st_uid != geteuid()))
        flags |= O_NOFOLLOW;
    return result_or_errno(syscall(SYS_openat, AT_FDCWD, path, flags, S_IRUSR | S_IWUSR));
}

int wake_channel_open_file(struct wake_channel *channel, const char *path)
{
    return adopt_into_channel(channel, open_for_lines(path));
}

static bool path_names_descriptor(const char *path, int fd)
{
    struct stat named, held;
    return stat(path, &named) == 0 && fstat(fd, &held) == 0 && named.st_dev == held.st_dev &&
           named.st_ino == held.st_ino;
}

int wake_channel_file(struct wake_channel *channel, const char *path)
{
    int held = atomic_load(&channel->fd);
    bool usable = is_channel(held);
    if (usable && path_names_descriptor(path, held))
        return held;
    int fd = wake_channel_open_file(channel, path);
    /* After chroot, or without its privileges, the program can still write to the old one. */
    return fd < 0 && usable ? held : fd;
}

int wake_channel_connect(struct wake_channel *channel, const char *path)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    size_t length = strlen(path);
    if (length >= sizeof address.sun_path)
        return -ENAMETOOLONG;
    memcpy(address.sun_path, path, length + 1);
    int fd = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (fd < 0)
        return -errno;
    int error = result_or_errno(syscall(SYS_connect, fd, &address, sizeof address));
    if (error) {
        close_uncancelled(fd);
        return error;
    }
    return adopt_into_channel(channel, fd);
}

/* Whether an attempt that failed with `error` is worth another. Waits out of `patience`. */
static bool may_try_again(int error, int fd, struct timespec *patience, atomic_bool *stalled)
{
    if (error != -EAGAIN || atomic_load(stalled))
        return error == -EINTR;
    struct pollfd room = {.fd = fd, .events = POLLOUT};
    /* The system call, unlike its wrapper, leaves the time that remains in `patience`. */
    int ready = result_or_errno(syscall(SYS_ppoll, &room, 1, patience, NULL, 0));
    if ((ready > 0 || ready == -EINTR) && patience->tv_nsec > 0)
        return true;
    atomic_store(stalled, true);
    return false;
}

static int remember_progress(atomic_bool *stalled)
{
    if (atomic_load(stalled))
        atomic_store(stalled, false);
    return 0;
}

static int send_patiently(int fd, const void *datagram, size_t length, atomic_bool *stalled)
{
    struct timespec patience = {.tv_nsec = READER_PATIENCE_NS};
    for (;;) {
        int sent =
            result_or_errno(syscall(SYS_sendto, fd, datagram, length, MSG_NOSIGNAL, NULL, 0));
        if (sent >= 0)
            return remember_progress(stalled);
        if (!may_try_again(sent, fd, &patience, stalled))
            return sent;
    }
}

int wake_channel_send(struct wake_channel *channel, const char *path, const void *datagram,
                      size_t length, atomic_bool *stalled)
{
    int fd = atomic_load(&channel->fd);
    int error = is_channel(fd) ? send_patiently(fd, datagram, length, stalled) : -EBADF;
    if (!error || error == -EAGAIN || error == -EMSGSIZE)
        return error;
    /* The daemon was restarted, or the program closed the socket. */
    fd = wake_channel_connect(channel, path);
    return fd < 0 ? fd : send_patiently(fd, datagram, length, stalled);
}

static int write_patiently(int fd, const char *bytes, size_t length, atomic_bool *stalled)
{
    struct timespec patience = {.tv_nsec = READER_PATIENCE_NS};
    while (length > 0) {
        int written = result_or_errno(syscall(SYS_write, fd, bytes, length));
        if (written > 0) {
            bytes += written;
            length -= (size_t)written;
            patience.tv_nsec = READER_PATIENCE_NS;
        } else if (!may_try_again(written, fd, &patience, stalled)) {
            return written ? written : -EIO;
        }
    }
    return remember_progress(stalled);
}

static void discard_signal(int number)
{
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, number);
    syscall(SYS_rt_sigtimedwait, &set, NULL, &(struct timespec){0}, KERNEL_SIGSET_BYTES);
}

int wake_write_quietly(int fd, const char *bytes, size_t length, atomic_bool *stalled)
{
    sigset_t pending, previous;
    sigemptyset(&pending);
    sigaddset(&pending, SIGPIPE);
    sigaddset(&pending, SIGXFSZ);
    pthread_sigmask(SIG_BLOCK, &pending, &previous);
    /* One that the program had blocked and has yet to collect is its own, and must stay. */
    sigemptyset(&pending);
    if (sigismember(&previous, SIGPIPE) || sigismember(&previous, SIGXFSZ))
        sigpending(&pending);

    int error = write_patiently(fd, bytes, length, stalled);
    int raised = error == -EPIPE ? SIGPIPE : SIGXFSZ;
    if ((error == -EPIPE || error == -EFBIG) && !sigismember(&pending, raised))
        discard_signal(raised);
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    return error;
}
