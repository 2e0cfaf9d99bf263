#include "lib/os/mapping.h"

#include <errno.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "lib/os/memory.h"

/* musl's headers do not bring <linux/futex.h>. */
enum { READ_WRITE = PROT_READ | PROT_WRITE, WAKE_FUTEX_PRIVATE_COMPARE_REQUEUE = 132 };

/* After mlockall an accessible mapping would be filled at once. */
static void *map_unlocked(uint64_t size, int access, int flags, int fd, uint64_t offset)
{
    if (size > SIZE_MAX / 2) {
        errno = ENOMEM;
        return NULL;
    }
    void *start = mmap(NULL, size, PROT_NONE, flags | MAP_NORESERVE, fd, (off_t)offset);
    if (start == MAP_FAILED)
        return NULL;
    /* Only a fork maps such memory, and its child inherits no lock. It may be in a sandbox. */
    if (fd >= 0 || !(flags & MAP_SHARED))
        munlock(start, size);
    if (mprotect(start, size, access) == 0)
        return start;
    munmap(start, size);
    return NULL;
}

int wake_mapping_make(void **start, uint64_t size, int fd, uint64_t offset)
{
    int flags =
        (fd == WAKE_PRIVATE_MEMORY ? MAP_PRIVATE : MAP_SHARED) | (fd < 0 ? MAP_ANONYMOUS : 0);
    *start = map_unlocked(size, READ_WRITE, flags, fd < 0 ? -1 : fd, offset);
    if (!*start)
        return -errno;
    /* A mapping unlike its neighbours is not joined to them, and so begins a segment of a core. */
    if (fd == WAKE_PRIVATE_MEMORY)
        madvise(*start, size, MADV_RANDOM);
    return 0;
}

void *wake_mapping_extend(void *from, uint64_t size)
{
    void *start = mremap(from, 0, size, MREMAP_MAYMOVE);
    return start == MAP_FAILED ? NULL : start;
}

bool wake_mapping_alias_file(void *address, size_t size, int fd, uint64_t offset)
{
    return mmap(address, size, READ_WRITE, MAP_SHARED | MAP_FIXED, fd, (off_t)offset) == address;
}

bool wake_mapping_alias(void *address, size_t size, void *source)
{
    return mremap(source, 0, size, MREMAP_MAYMOVE | MREMAP_FIXED, address) == address;
}

void wake_mapping_blank(void *address, size_t size)
{
    if (mmap(address, size, READ_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED, -1,
             0) == MAP_FAILED)
        munmap(address, size);
}

/* Has the kernel read a word, which gives EFAULT where a load would raise SIGBUS. */
bool wake_mapping_is_backed(void *page)
{
    uint32_t nobody = 0;
    return syscall(SYS_futex, page, WAKE_FUTEX_PRIVATE_COMPARE_REQUEUE, 0, 0, &nobody, 0) >= 0 ||
           errno != EFAULT;
}

bool wake_mapping_discard(void *pages, size_t size)
{
    return madvise(pages, size, MADV_REMOVE) == 0;
}

/*
 * A core leaves out shared file mappings, but holds a private one that has had a dirty page, and
 * each part that is later split from it. Its other pages go on showing the file. They are
 * read-only, or mlockall would copy them.
 */
char *wake_mapping_for_cores(int fd, uint64_t size, uint64_t spare, size_t page_size)
{
    char *view = map_unlocked(size, READ_WRITE, MAP_PRIVATE, fd, 0);
    if (!view)
        return NULL;
    if (!wake_pages_commit(view + spare, page_size, page_size)) {
        munmap(view, size);
        return NULL;
    }
    wake_mapping_set_dumped(view, size, false);
    mprotect(view, spare, PROT_READ);
    mprotect(view + spare + page_size, size - spare - page_size, PROT_READ);
    return view;
}

char *wake_mapping_grow_page(char *page, size_t page_size, uint64_t size)
{
    char *start = mremap(page, page_size, size, MREMAP_MAYMOVE);
    return start == MAP_FAILED ? NULL : start;
}

void wake_mapping_set_dumped(void *pages, uint64_t size, bool dumped)
{
    madvise(pages, size, dumped ? MADV_DODUMP : MADV_DONTDUMP);
}
