#include "lib/runtime/start/mapping.h"

#include "lib/format/core_view.h"
#include "lib/format/image_windows.h"
#include "lib/format/mapping_turn.h"
#include "lib/os/file.h"
#include "lib/os/mapping.h"
#include "lib/os/memory.h"
#include "lib/runtime/state/pool_room.h"

static int map_first(struct wake_image *image, int fd, uint64_t size)
{
    void *start = NULL;
    int error = wake_mapping_make(&start, size, fd, 0);
    image->header = start;
    image->first_size = size;
    return error;
}

static bool can_open_windows(const struct wake_image *image)
{
    void *page = wake_mapping_extend(image->header, image->geometry.page_size);
    if (page)
        wake_unmap(page, image->geometry.page_size);
    return page != NULL;
}

int wake_map_image(struct wake_image *image, int fd)
{
    const struct wake_geometry *geometry = &image->geometry;
    image->backing = fd == WAKE_PRIVATE_MEMORY ? WAKE_BACKING_PRIVATE : WAKE_BACKING_SHARED;
    image->size = geometry->file_size;
    /* Shared memory is only ever as long as its first mapping. */
    int error = map_first(
        image, fd, fd == WAKE_SHARED_MEMORY ? geometry->file_size : wake_back_heap(geometry));
    if (!error && fd >= 0 && !can_open_windows(image)) {
        wake_unmap_image(image);
        error = map_first(image, fd, geometry->file_size);
    }
    if (error || (wake_image_commit(image, 0, WAKE_HEADERS_SIZE) && wake_pool_begin(image)))
        return error;
    wake_unmap_image(image);
    return fd < 0 ? -ENOMEM : -ENOSPC;
}

void wake_unmap_image(struct wake_image *image)
{
    wake_windows_unmap(image);
    wake_unmap(image->header, image->first_size);
    image->header = NULL;
}

static bool show_at(struct wake_window window, struct wake_image *fresh, int fd)
{
    uint64_t size = window.end - window.start;
    if (fd >= 0)
        return wake_mapping_alias_file(window.address, size, fd, window.start);
    void *source = wake_image_at(fresh, window.start, sizeof(uint64_t));
    return source && wake_mapping_alias(window.address, size, source);
}

int wake_map_replace(struct wake_runtime *runtime, struct wake_image *fresh, int fd)
{
    struct wake_image *image = &runtime->image;
    if (!show_at((struct wake_window){(char *)image->header, 0, image->first_size}, fresh, fd))
        return -errno;
    /* Nothing of the old file may stay: one page is enough to map all the rest. */
    for (uint32_t i = 0; i < image->window_count; i++) {
        struct wake_window window = image->windows[i];
        if (!show_at(window, fresh, fd))
            wake_mapping_blank(window.address, window.end - window.start);
    }
    wake_core_view_close(image);
    wake_room_forget(&runtime->room, &runtime->image);
    image->size = fresh->size;
    wake_unmap_image(fresh);
    return 0;
}

static bool relocate_window(struct wake_image *fresh, int fd, struct wake_window old, uint64_t top,
                            uint64_t shift)
{
    struct wake_window moved = {old.address, old.start + shift,
                                (old.end < top ? old.end : top) + shift};
    return old.start >= top || (wake_window_add(fresh, moved) && show_at(moved, fresh, fd));
}

static void adopt_image(struct wake_image *image, const struct wake_image *fresh)
{
    image->window_count = 0;
    image->header = fresh->header;
    image->geometry = fresh->geometry;
    image->backing = fresh->backing;
    image->size = fresh->size;
    image->first_size = fresh->first_size;
    for (uint32_t i = 0; i < fresh->window_count; i++)
        wake_window_add(image, fresh->windows[i]);
}

int wake_map_relocate(struct wake_runtime *runtime, struct wake_image *fresh, int fd,
                      uint64_t shift)
{
    struct wake_image *image = &runtime->image;
    const struct wake_geometry *geometry = &image->geometry;
    uint64_t top = wake_round_up(image->header->heap_top, geometry->page_size);
    struct wake_window front = {(char *)image->header + geometry->heap, geometry->heap,
                                geometry->pool};
    WAKE_SCOPED_TURN turn = {0};
    bool moved = wake_turn_begin(image, &turn) &&
                 (!WAKE_CAN_MAP_OVER || relocate_window(fresh, fd, front, top, shift));
    for (uint32_t i = 0; WAKE_CAN_MAP_OVER && moved && i < image->window_count; i++)
        moved = relocate_window(fresh, fd, image->windows[i], top, shift);
    if (!moved) {
        fresh->window_count = 0; /* some are the old image's, and must not be unmapped */
        return -ENOMEM;
    }
    /* The old header stays mapped, but must not pass for the trace in a core. */
    image->header->identity.magic[0] = 0;
    adopt_image(image, fresh);
    return 0;
}

bool wake_map_alias(struct wake_runtime *runtime, void *address, uint64_t offset, size_t size)
{
    struct wake_image *image = &runtime->image;
    void *source = wake_image_at(image, offset, size);
    if (!source)
        return false;
    if (image->fd)
        return wake_mapping_alias_file(address, size, image->fd, offset);
    if (can_open_windows(image))
        return wake_mapping_alias(address, size, source);
    int fd = wake_file_reopen(runtime->path, runtime->device, runtime->inode);
    if (fd < 0)
        return false;
    bool mapped = wake_mapping_alias_file(address, size, fd, offset);
    wake_file_close(fd);
    return mapped;
}
