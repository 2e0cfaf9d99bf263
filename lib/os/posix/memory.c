#include "lib/os/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "lib/os/mapping.h"
#include "lib/os/shared_state.h"
#include "lib/os/system.h"

void *wake_map_pages(size_t size)
{
#ifdef MAP_ANON
    void *pages = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0);
#else /* POSIX has that flag only since 2024 */
    WAKE_HOLD_CANCELLATION;
    int zeros = open("/dev/zero", O_RDWR | O_CLOEXEC);
    if (zeros < 0)
        return NULL;
    void *pages = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE, zeros, 0);
    close(zeros);
#endif
    return pages == MAP_FAILED ? NULL : pages;
}

void *wake_map_sparse(size_t size)
{
    return wake_map_pages(size);
}

void *wake_map_unshared(size_t size)
{
    return wake_map_pages(size);
}

void wake_unmap(void *pages, size_t size)
{
    munmap(pages, size);
}

void wake_pages_expect(void *pages, size_t size)
{
    (void)pages, (void)size;
}

/* All pages here are private, and the system backs them at the first store. */
bool wake_pages_commit(char *pages, size_t size, size_t page_size)
{
    (void)pages, (void)size, (void)page_size;
    return true;
}

int wake_mapping_make(void **start, uint64_t size, int fd, uint64_t offset)
{
    if (fd != WAKE_PRIVATE_MEMORY || offset)
        return -ENOTSUP;
    *start = wake_map_pages((size_t)size);
    return *start ? 0 : -ENOMEM;
}

void *wake_shared_state_make(size_t size)
{
    return wake_map_pages(size);
}

void *wake_shared_state_find(void)
{
    return NULL;
}
