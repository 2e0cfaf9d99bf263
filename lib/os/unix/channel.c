#include "lib/os/channel.h"

#include <fcntl.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include "lib/os/sandbox.h"
#include "lib/os/streams.h"
#include "lib/os/unix/calls.h"
#include "lib/os/unix/quiet_write.h"

enum {
    /* Programs reuse low numbers first. */
    CHANNEL_FD_FLOOR = 200,
    /* Less than it takes to start `mv`, and enough for hundreds of lines to share one look. */
    PATH_CHECK_NS = 500 * 1000,
};

static bool is_channel(const struct wake_channel *channel, int fd)
{
    return fd > STDERR_FILENO && wake_call_has_mark(fd, channel->tag);
}

static bool may_write_to_channel(const struct wake_channel *channel, int fd)
{
    return wake_may_be_in_sandbox() ? wake_guard_vouches_for(&channel->guard, fd)
                                    : is_channel(channel, fd);
}

/*
 * Returns the lowest number that the channel may take. Each has its own place, or one that the
 * program has closed would take another's new guard for its own.
 */
static int guard_channel(struct wake_channel *channel, int opened)
{
    int guard = wake_guard_place(&channel->guard, opened, CHANNEL_FD_FLOOR + 2 * (int)channel->tag);
    return guard >= 0 && wake_call_mark(guard, channel->tag) == 0 ? guard : CHANNEL_FD_FLOOR;
}

/* Another thread may be about to write to the old number, so that is replaced, never closed. */
static int install_in_channel(struct wake_channel *channel, int opened)
{
    int lowest = guard_channel(channel, opened);
    for (int held = atomic_load(&channel->fd);;) {
        if (is_channel(channel, held))
            return wake_call_replace(opened, held);
        int moved = wake_call_copy(opened, lowest);
        if (moved < 0)
            return moved;
        if (atomic_compare_exchange_strong(&channel->fd, &held, moved) || held == moved)
            return moved;
        wake_call_close(moved);
    }
}

/* Takes `opened`, which is a descriptor or a negative errno. */
static int adopt_into_channel(struct wake_channel *channel, int opened)
{
    if (opened < 0)
        return opened;
    int fd = wake_call_mark(opened, channel->tag);
    if (fd == 0)
        fd = install_in_channel(channel, opened);
    wake_call_close(opened);
    return fd;
}

void wake_channel_close(struct wake_channel *channel)
{
    if (is_channel(channel, channel->fd))
        wake_call_close(channel->fd);
    if (is_channel(channel, channel->guard.fd))
        wake_call_close(channel->guard.fd);
}

int wake_channel_open_file(struct wake_channel *channel, const char *path)
{
    struct stat status;
    bool exists = lstat(path, &status) == 0;
    int opened = wake_call_open(path, O_WRONLY | O_APPEND | O_CREAT | O_NOCTTY);
    if (opened < 0)
        return opened;
    channel->made_file = !exists;
    channel->is_regular = fstat(opened, &status) == 0 && S_ISREG(status.st_mode);
    return adopt_into_channel(channel, opened);
}

static bool path_names_descriptor(const char *path, int fd, struct stat *held)
{
    struct stat named;
    return stat(path, &named) == 0 && fstat(fd, held) == 0 && named.st_dev == held->st_dev &&
           named.st_ino == held->st_ino;
}

void wake_channel_unmake_file(struct wake_channel *channel, const char *path)
{
    struct stat held;
    if (channel->made_file && path_names_descriptor(path, channel->fd, &held) && !held.st_size)
        unlink(path);
}

static bool may_be_rotated(struct wake_channel *channel, const char *path, int fd, uint64_t ns)
{
    /* Threads come in any order, so a time may be a little older than the last look. */
    if (ns - channel->path_checked_ns + PATH_CHECK_NS < UINT64_C(2) * PATH_CHECK_NS)
        return false;
    struct stat held;
    channel->path_checked_ns = ns;
    return !path_names_descriptor(path, fd, &held);
}

static int current_file(struct wake_channel *channel, const char *path, uint64_t ns)
{
    int held = channel->fd;
    bool usable = may_write_to_channel(channel, held);
    if (wake_may_be_in_sandbox())
        return usable ? held : -EBADF;
    if (usable && !may_be_rotated(channel, path, held, ns))
        return held;
    int fd = wake_channel_open_file(channel, path);
    /* After chroot, or without its privileges, the program can still write to the old one. */
    return fd < 0 && usable ? held : fd;
}

static int write_in_turn(int fd, struct wake_channel *channel, struct wake_write_turn *turn,
                         uint32_t tid, const char *line, size_t length)
{
    bool has_turn = wake_write_turn_take(turn, tid, fd);
    int error = channel->is_stream ? wake_send_quietly(fd, line, length, &channel->stalled)
                                   : wake_write_quietly(fd, line, length, &channel->stalled);
    if (has_turn)
        wake_write_turn_end(turn, tid);
    return error;
}

int wake_channel_append(struct wake_channel *channel, const char *path,
                        struct wake_write_turn *turn, uint32_t tid, uint64_t ns, const char *line,
                        size_t length)
{
    int fd = current_file(channel, path, ns);
    if (fd < 0)
        return fd;
    return channel->is_regular ? wake_write_to_file(fd, line, length, &channel->stalled)
                               : write_in_turn(fd, channel, turn, tid, line, length);
}

/* A stream that was inherited or redirected does not close on exec: dup2 clears that flag. */
static bool is_programs_own_file(int fd)
{
    struct stat status;
    int flags = fcntl(fd, F_GETFD);
    return flags > 0 && flags & FD_CLOEXEC && fstat(fd, &status) == 0 &&
           (S_ISREG(status.st_mode) || S_ISBLK(status.st_mode));
}

/* The descriptor that takes the stream's lines, or -EBADF. */
static int stream_target(int fd)
{
    if (!wake_stream_may_be_file(fd))
        return fd;
    if (wake_may_be_in_sandbox())
        return wake_stream_in_sandbox(fd);
    return is_programs_own_file(fd) ? -EBADF : fd;
}

int wake_stream_write(int fd, struct wake_channel *channel, struct wake_write_turn *turn,
                      uint32_t tid, const char *line, size_t length)
{
    fd = stream_target(fd);
    return fd < 0 ? fd : write_in_turn(fd, channel, turn, tid, line, length);
}

static int connect_socket(const char *path, int type)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    size_t length = strlen(path);
    if (length >= sizeof address.sun_path)
        return -ENAMETOOLONG;
    memcpy(address.sun_path, path, length + 1);
    return wake_call_connect(&address, type);
}

int wake_channel_connect(struct wake_channel *channel, const char *path)
{
    int fd = connect_socket(path, SOCK_DGRAM);
    bool is_stream = fd == -EPROTOTYPE && channel->may_be_stream;
    if (is_stream)
        fd = connect_socket(path, SOCK_STREAM);
    if (fd >= 0)
        channel->is_stream = is_stream;
    return adopt_into_channel(channel, fd);
}

/*
 * On a stream a terminator ends each message, as with syslog(3). Daemons end one at a newline too.
 */
static int send_message(int fd, struct wake_channel *channel, struct wake_write_turn *turn,
                        uint32_t tid, char *message, size_t length)
{
    if (!channel->is_stream)
        return wake_send_quietly(fd, message, length, &channel->stalled);
    for (char *newline = message; (newline = strchr(newline, '\n'));)
        *newline = ' ';
    return write_in_turn(fd, channel, turn, tid, message, length + 1);
}

int wake_channel_send(struct wake_channel *channel, const char *path, struct wake_write_turn *turn,
                      uint32_t tid, char *message, size_t length)
{
    int fd = channel->fd;
    int error = may_write_to_channel(channel, fd)
                    ? send_message(fd, channel, turn, tid, message, length)
                    : -EBADF;
    if (!error || error == -EAGAIN || error == -EMSGSIZE || wake_may_be_in_sandbox())
        return error;
    /* The daemon was restarted, or the program closed the socket. */
    fd = wake_channel_connect(channel, path);
    return fd < 0 ? fd : send_message(fd, channel, turn, tid, message, length);
}
