/* A sandbox may kill for fstat and fcntl, but allows mmap. Its errors tell kinds of files apart. */
#ifndef WAKE_OS_LINUX_MAPPING_PROBE_H
#define WAKE_OS_LINUX_MAPPING_PROBE_H

#include <errno.h>
#include <stdint.h>
#include <sys/mman.h>

enum { WAKE_MAPPING_PROBE_BYTES = 1 << 16 }; /* the largest page */

static inline int wake_probe_mapping(int fd, int access, int flags, off_t offset)
{
    void *pages = mmap(NULL, WAKE_MAPPING_PROBE_BYTES, access, flags, fd, offset);
    if (pages == MAP_FAILED)
        return errno;
    munmap(pages, WAKE_MAPPING_PROBE_BYTES);
    return 0;
}

/*
 * Linux limits the offset only in a regular file, a disk or a socket, with EOVERFLOW. For any other
 * it goes on to refuse the flags, with EINVAL.
 */
static inline int wake_probe_offset(int fd)
{
    return wake_probe_mapping(fd, PROT_NONE, 0, (off_t)(INT64_MAX - WAKE_MAPPING_PROBE_BYTES + 1));
}

/* EACCES if it is open only for writing, and else ENODEV for a socket. */
static inline int wake_probe_access(int fd)
{
    return wake_probe_mapping(fd, PROT_NONE, MAP_PRIVATE, 0);
}

#endif
