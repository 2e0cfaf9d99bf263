#include "lib/os/streams.h"

#include <errno.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "lib/os/system.h"

enum { STREAM_PROBE_BYTES = 1 << 16 /* the largest page */ };

static bool stream_probe_works; /* not under every emulator */
static bool stream_began_as_socket[WAKE_STDERR + 1];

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
static bool stream_limits_offsets(int fd)
{
    return stream_mapping_error(fd, 0, (off_t)(INT64_MAX - STREAM_PROBE_BYTES + 1)) == EOVERFLOW;
}

void wake_streams_prepare(void)
{
    struct stat status;
    for (int fd = WAKE_STDOUT; fd <= WAKE_STDERR; fd++)
        stream_began_as_socket[fd] = fstat(fd, &status) == 0 && S_ISSOCK(status.st_mode);
    int file = (int)syscall(SYS_memfd_create, "wakelog", 1 /* MFD_CLOEXEC */);
    if (file < 0)
        return;
    stream_probe_works = stream_limits_offsets(file);
    close(file);
}

bool wake_stream_may_be_file(int fd)
{
    return !stream_probe_works ||
           (stream_limits_offsets(fd) &&
            !(stream_began_as_socket[fd] && stream_mapping_error(fd, MAP_PRIVATE, 0) == ENODEV));
}
