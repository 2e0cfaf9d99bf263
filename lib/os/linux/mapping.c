#include "lib/runtime/start/mapping.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { READ_WRITE = PROT_READ | PROT_WRITE };

int wake_map_image(struct wake_image *image, int fd)
{
    int sharing = fd < 0 ? MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE : MAP_SHARED;
    void *start = mmap(NULL, image->geometry.file_size, PROT_NONE, sharing, fd, 0);
    if (start == MAP_FAILED)
        return -errno;
    /* Under mlockall the whole pool would be filled at once. */
    munlock(start, image->geometry.file_size);
    /* A mapping unlike its neighbours is not joined to them, and so begins a segment of a core. */
    if (fd < 0)
        madvise(start, image->geometry.file_size, MADV_RANDOM);
    image->header = start;
    image->size = image->geometry.file_size;
    image->reachable = 0;
    image->core_view = NULL;
    if (wake_image_at(image, 0, wake_pool_end(&image->geometry)) &&
        wake_image_commit(image, 0, sizeof *image->header))
        return 0;
    wake_unmap_image(image);
    return fd < 0 ? -ENOMEM : -ENOSPC;
}

void wake_unmap_image(struct wake_image *image)
{
    munmap(image->header, image->size);
    image->header = NULL;
}

int wake_map_replace(struct wake_image *image, int fd)
{
    void *start = mmap(image->header, image->reachable, READ_WRITE, MAP_SHARED | MAP_FIXED, fd, 0);
    if (start == MAP_FAILED)
        return -errno;
    uint64_t rest = image->size - image->reachable;
    if (rest && mmap((char *)start + image->reachable, rest, PROT_NONE, MAP_SHARED | MAP_FIXED, fd,
                     (off_t)image->reachable) == MAP_FAILED)
        image->size = image->reachable;
    return 0;
}

/*
 * A core leaves out shared file mappings, but holds the whole of a private one with a dirty page.
 * The view's other pages go on showing the file. It ends up read-only, or mlockall would copy them.
 */
void wake_map_for_cores(struct wake_image *image, int fd)
{
    uint64_t size = image->geometry.file_size;
    uint64_t reachable = image->reachable;
    uint64_t spare = image->geometry.heap - image->geometry.page_size;
    if (image->core_view)
        munmap(image->core_view, size);
    image->core_view = NULL;
    if (!wake_image_commit(image, spare, 1))
        return;
    char *view = mmap(NULL, size, PROT_NONE, MAP_PRIVATE | MAP_NORESERVE, fd, 0);
    if (view == MAP_FAILED)
        return;
    munlock(view, size);
    if (mprotect(view, size, READ_WRITE) == 0)
        *(volatile char *)(view + spare) = 1;
    mprotect(view, reachable, PROT_READ);
    mprotect(view + reachable, size - reachable, PROT_NONE);
    madvise(view + reachable, size - reachable, MADV_DONTDUMP);
    image->core_view = view;
}

static int reopen_trace(const struct wake_runtime *runtime)
{
    struct stat status;
    int fd = open(runtime->path, O_RDWR | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    if (fd < 0 || (fstat(fd, &status) == 0 && status.st_dev == runtime->device &&
                   status.st_ino == runtime->inode))
        return fd;
    close(fd);
    return -1;
}

bool wake_map_alias(struct wake_runtime *runtime, void *address, uint64_t offset, size_t size)
{
    void *source = wake_image_at(&runtime->image, offset, size);
    if (!source)
        return false;
    int fd = runtime->image.fd ? runtime->image.fd : reopen_trace(runtime);
    /* mremap needs no descriptor, so it serves after chroot; but valgrind and qemu-user lack it. */
    if (fd < 0)
        return mremap(source, 0, size, MREMAP_MAYMOVE | MREMAP_FIXED, address) == address;
    bool mapped =
        mmap(address, size, READ_WRITE, MAP_SHARED | MAP_FIXED, fd, (off_t)offset) == address;
    if (!runtime->image.fd)
        close(fd);
    return mapped;
}
