#include "lib/os/streams.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "lib/os/sandbox.h"

enum {
    STREAM_PROBE_BYTES = 1 << 16, /* the largest page */
    STREAM_COPY_BASE = 1000,      /* high, and yet within the usual limit */
};

static bool stream_probe_works; /* not under every emulator */
static bool stream_began_as_socket[WAKE_STDERR + 1];

/* Of a stream that began as a file. Its `access` is what mapping it gives. */
static struct stream_copy {
    _Atomic int fd;
    atomic_bool was_closed;
    int access;
} stream_copies[WAKE_STDERR + 1];

static int stream_mapping_error(int fd, int flags, off_t offset)
{
    void *pages = mmap(NULL, STREAM_PROBE_BYTES, PROT_NONE, flags, fd, offset);
    if (pages == MAP_FAILED)
        return errno;
    munmap(pages, STREAM_PROBE_BYTES);
    return 0;
}

/*
 * A sandbox may kill for fstat and fcntl, but allows mmap. Linux limits the offset only in a
 * regular file, a disk or a socket. For any other it goes on to refuse the flags.
 */
static int stream_offset_error(int fd)
{
    return stream_mapping_error(fd, 0, (off_t)(INT64_MAX - STREAM_PROBE_BYTES + 1));
}

static bool stream_limits_offsets(int fd)
{
    return stream_offset_error(fd) == EOVERFLOW;
}

static int stream_access(int fd)
{
    return stream_mapping_error(fd, MAP_PRIVATE, 0);
}

/* The number is fixed, so that all copies of the library share one. */
static int stream_copy_number(int fd)
{
    struct rlimit limit;
    bool is_low =
        getrlimit(RLIMIT_NOFILE, &limit) == 0 && limit.rlim_cur <= STREAM_COPY_BASE + WAKE_STDERR;
    return fd + (is_low ? (int)limit.rlim_cur - 1 - WAKE_STDERR : STREAM_COPY_BASE);
}

static void stream_keep_copy(int fd, const struct stat *file)
{
    struct stat held;
    int copy = stream_copy_number(fd);
    if (copy <= WAKE_STDERR || fcntl(fd, F_GETFD) != 0)
        return;
    if (fstat(copy, &held) != 0 || held.st_dev != file->st_dev || held.st_ino != file->st_ino)
        copy = fcntl(fd, F_DUPFD_CLOEXEC, copy);
    stream_copies[fd].access = stream_access(fd);
    stream_copies[fd].fd = copy;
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
    int file = (int)syscall(SYS_memfd_create, "wakelog", 1 /* MFD_CLOEXEC */);
    if (file < 0)
        return;
    stream_probe_works = stream_limits_offsets(file);
    close(file);
}

bool wake_stream_may_be_file(int fd)
{
    return !stream_probe_works || (stream_limits_offsets(fd) &&
                                   !(stream_began_as_socket[fd] && stream_access(fd) == ENODEV));
}

bool wake_stream_is_like_log(int fd)
{
    return stream_probe_works && stream_limits_offsets(fd) && stream_access(fd) == EACCES;
}

int wake_stream_in_sandbox(int fd)
{
    struct stream_copy *copy = &stream_copies[fd];
    if (stream_access(fd) == ENODEV ||
        (wake_program_may_have_redirected() && wake_stream_is_like_log(fd)))
        return fd;
    if (copy->fd <= 0)
        return -EBADF;
    if (!copy->was_closed && stream_access(copy->fd) == copy->access)
        return copy->fd;
    /* The program may give its number to another file. */
    copy->was_closed = true;
    /* If it had closed the standard three as well, its first file would now be stdin. */
    return stream_offset_error(STDIN_FILENO) == EINVAL && stream_access(fd) == copy->access
               ? fd
               : -EBADF;
}
