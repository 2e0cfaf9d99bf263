#include "lib/os/memory.h"

#include <errno.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#ifndef MADV_WIPEONFORK
#define MADV_WIPEONFORK 18
#endif
#ifndef MADV_POPULATE_WRITE
#define MADV_POPULATE_WRITE 23
#endif

/* musl's headers do not bring <linux/futex.h>. */
enum { WAKE_FUTEX_PRIVATE_WAKE_OP = 133 };

static void *map_anonymous(size_t size, int flags)
{
    void *pages =
        mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | flags, -1, 0);
    return pages == MAP_FAILED ? NULL : pages;
}

void *wake_map_pages(size_t size)
{
    return map_anonymous(size, 0);
}

void *wake_map_sparse(size_t size)
{
    return map_anonymous(size, MAP_NORESERVE);
}

void *wake_map_unshared(size_t size)
{
    void *pages = wake_map_pages(size);
    if (pages)
        madvise(pages, size, MADV_WIPEONFORK);
    return pages;
}

void wake_unmap(void *pages, size_t size)
{
    munmap(pages, size);
}

void wake_pages_expect(void *pages, size_t size)
{
    madvise(pages, size, MADV_POPULATE_WRITE);
}

/* Has the kernel add 0 to `*word`, which gives EFAULT where a store would raise SIGBUS. */
static bool touch_word(void *word)
{
    uint32_t nobody = 0;
    return syscall(SYS_futex, &nobody, WAKE_FUTEX_PRIVATE_WAKE_OP, 0, 0, word, 1 << 28) >= 0 ||
           errno != EFAULT;
}

bool wake_pages_commit(char *pages, size_t size, size_t page_size)
{
    if (madvise(pages, size, MADV_POPULATE_WRITE) == 0)
        return true;
    if (errno == EFAULT || errno == ENOMEM)
        return false;
    /* Kernels before 5.14 cannot populate. */
    for (size_t at = 0; at < size; at += page_size) {
        if (!touch_word(pages + at))
            return false;
    }
    return true;
}
