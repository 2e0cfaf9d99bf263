#include "lib/runtime/start/mapping.h"

#include "lib/os/file.h"
#include "lib/os/mapping.h"
#include "lib/os/memory.h"

int wake_map_image(struct wake_image *image, int fd)
{
    void *start = NULL;
    int error = wake_mapping_reserve(&start, image->geometry.file_size, fd);
    if (error)
        return error;
    image->header = start;
    image->size = image->geometry.file_size;
    image->reachable = 0;
    image->core_view = NULL;
    if (wake_image_at(image, 0, wake_pool_end(&image->geometry)) &&
        wake_image_commit(image, 0, WAKE_HEADERS_SIZE))
        return 0;
    wake_unmap_image(image);
    return fd < 0 ? -ENOMEM : -ENOSPC;
}

void wake_unmap_image(struct wake_image *image)
{
    wake_unmap(image->header, image->size);
    image->header = NULL;
}

int wake_map_replace(struct wake_image *image, int fd)
{
    return wake_mapping_replace(image->header, &image->size, image->reachable, fd);
}

void wake_map_for_cores(struct wake_image *image, int fd)
{
    uint64_t size = image->geometry.file_size;
    uint64_t spare = image->geometry.heap - image->geometry.page_size;
    if (image->core_view)
        wake_unmap(image->core_view, size);
    image->core_view = NULL;
    if (wake_image_commit(image, spare, 1))
        image->core_view = wake_mapping_for_cores(fd, size, image->reachable, spare);
}

bool wake_map_alias(struct wake_runtime *runtime, void *address, uint64_t offset, size_t size)
{
    void *source = wake_image_at(&runtime->image, offset, size);
    if (!source)
        return false;
    if (runtime->image.fd)
        return wake_mapping_alias_file(address, size, runtime->image.fd, offset);
    int fd = wake_file_reopen(runtime->path, runtime->device, runtime->inode);
    if (fd < 0) /* as after chroot */
        return wake_mapping_alias(address, size, source);
    bool mapped = wake_mapping_alias_file(address, size, fd, offset);
    wake_file_close(fd);
    return mapped;
}
