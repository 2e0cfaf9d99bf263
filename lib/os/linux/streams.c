#include "lib/os/streams.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "lib/os/guard.h"
#include "lib/os/linux/mapping_probe.h"
#include "lib/os/sandbox.h"

enum { STREAM_GUARD_NUMBER = 1000 }; /* high, and yet within the usual limit */

static bool stream_probe_works; /* not under every emulator */
static bool stream_began_as_socket[WAKE_STDERR + 1];

/* Of a stream that began as a file. */
static struct stream_copy {
    int fd;
    struct wake_guard guard;
} stream_copies[WAKE_STDERR + 1];

/* The copies follow it. The numbers are fixed, so that all copies of the library share them. */
static int stream_guard_number(void)
{
    struct rlimit limit;
    bool is_low = getrlimit(RLIMIT_NOFILE, &limit) == 0 &&
                  limit.rlim_cur <= STREAM_GUARD_NUMBER + WAKE_STDERR;
    return is_low ? (int)limit.rlim_cur - 1 - WAKE_STDERR : STREAM_GUARD_NUMBER;
}

static void stream_keep_copy(int fd, const struct stat *file)
{
    struct stream_copy *copy = &stream_copies[fd];
    struct stat held;
    int guard = stream_guard_number();
    copy->guard.fd = guard;
    if (guard <= WAKE_STDERR || fcntl(fd, F_GETFD) != 0 ||
        wake_guard_place(&copy->guard, fd, guard) < 0)
        return;
    copy->fd = guard + fd;
    if (fstat(copy->fd, &held) != 0 || held.st_dev != file->st_dev || held.st_ino != file->st_ino)
        copy->fd = fcntl(fd, F_DUPFD_CLOEXEC, copy->fd);
}

void wake_streams_prepare(void)
{
    struct stat status;
    for (int fd = WAKE_STDOUT; fd <= WAKE_STDERR; fd++) {
        if (fstat(fd, &status) != 0)
            continue;
        stream_began_as_socket[fd] = S_ISSOCK(status.st_mode);
        if (S_ISREG(status.st_mode) && wake_sandbox_is_expected())
            stream_keep_copy(fd, &status);
    }
    int file = (int)syscall(SYS_memfd_create, "wakelog", MFD_CLOEXEC);
    if (file < 0)
        return;
    stream_probe_works = wake_probe_offset(file) == EOVERFLOW;
    close(file);
}

/* A probe may also fail for lack of memory, as under mlockall. That proves nothing. */
bool wake_stream_may_be_file(int fd)
{
    return !stream_probe_works ||
           (wake_probe_offset(fd) != EINVAL &&
            !(stream_began_as_socket[fd] && wake_probe_access(fd) == ENODEV));
}

int wake_stream_in_sandbox(int fd)
{
    const struct stream_copy *copy = &stream_copies[fd];
    if (wake_probe_access(fd) == ENODEV)
        return fd;
    return copy->fd > 0 && wake_guard_vouches_for(&copy->guard, copy->fd) ? copy->fd : -EBADF;
}
