#include "lib/os/mapping.h"

#include <errno.h>
#include <sys/mman.h>

enum { READ_WRITE = PROT_READ | PROT_WRITE };

int wake_mapping_reserve(void **start, uint64_t size, int fd)
{
    int sharing = fd < 0 ? MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE : MAP_SHARED;
    *start = mmap(NULL, size, PROT_NONE, sharing, fd, 0);
    if (*start == MAP_FAILED)
        return -errno;
    /* Under mlockall the whole pool would be filled at once. */
    munlock(*start, size);
    /* A mapping unlike its neighbours is not joined to them, and so begins a segment of a core. */
    if (fd < 0)
        madvise(*start, size, MADV_RANDOM);
    return 0;
}

bool wake_mapping_open(char *start, char *core_view, uint64_t from, uint64_t to)
{
    if (mprotect(start + from, to - from, READ_WRITE) != 0)
        return false;
    if (core_view && mprotect(core_view + from, to - from, PROT_READ) == 0)
        madvise(core_view + from, to - from, MADV_DODUMP);
    return true;
}

int wake_mapping_replace(void *start, uint64_t *size, uint64_t reachable, int fd)
{
    if (mmap(start, reachable, READ_WRITE, MAP_SHARED | MAP_FIXED, fd, 0) == MAP_FAILED)
        return -errno;
    uint64_t rest = *size - reachable;
    if (rest && mmap((char *)start + reachable, rest, PROT_NONE, MAP_SHARED | MAP_FIXED, fd,
                     (off_t)reachable) == MAP_FAILED)
        *size = reachable;
    return 0;
}

/*
 * A core leaves out shared file mappings, but holds the whole of a private one with a dirty page.
 * The view's other pages go on showing the file. It ends up read-only, or mlockall would copy them.
 */
char *wake_mapping_for_cores(int fd, uint64_t size, uint64_t reachable, uint64_t spare)
{
    char *view = mmap(NULL, size, PROT_NONE, MAP_PRIVATE | MAP_NORESERVE, fd, 0);
    if (view == MAP_FAILED)
        return NULL;
    munlock(view, size);
    if (mprotect(view, size, READ_WRITE) == 0)
        *(volatile char *)(view + spare) = 1;
    mprotect(view, reachable, PROT_READ);
    mprotect(view + reachable, size - reachable, PROT_NONE);
    madvise(view + reachable, size - reachable, MADV_DONTDUMP);
    return view;
}

bool wake_mapping_alias_file(void *address, size_t size, int fd, uint64_t offset)
{
    return mmap(address, size, READ_WRITE, MAP_SHARED | MAP_FIXED, fd, (off_t)offset) == address;
}

/* valgrind and qemu-user lack this use of mremap. */
bool wake_mapping_alias(void *address, size_t size, void *source)
{
    return mremap(source, 0, size, MREMAP_MAYMOVE | MREMAP_FIXED, address) == address;
}
