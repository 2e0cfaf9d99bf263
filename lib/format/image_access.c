/* Reaching, committing and allocating the bytes of an image. */
#include <string.h>

#include "lib/format/core_view.h"
#include "lib/format/image_windows.h"
#include "lib/os/file.h"
#include "lib/os/memory.h"

static void *beyond_first_mapping(struct wake_image *image, uint64_t offset, uint64_t size)
{
    uint32_t windows = image->window_count;
    void *found = wake_window_at(image, offset, size);
    if (image->window_count != windows)
        wake_core_view_follow(image);
    return found;
}

void *wake_image_at(struct wake_image *image, uint64_t offset, uint64_t size)
{
    if (offset % 8)
        return NULL;
    if (offset > image->first_size || size > image->first_size - offset)
        return beyond_first_mapping(image, offset, size);
    return (char *)image->header + offset;
}

bool wake_image_commit(struct wake_image *image, uint64_t offset, uint64_t size)
{
    uint64_t page = image->geometry.page_size;
    if (!page)
        return false;
    uint64_t first = offset / page * page;
    uint64_t length = wake_round_up(offset + size, page) - first;
    char *start = wake_image_at(image, first, length);
    if (!start || !wake_pages_commit(start, length, page))
        return false;
    wake_core_view_add(image, first, length);
    return true;
}

bool wake_image_write(struct wake_image *image, uint64_t offset, const void *bytes, uint64_t size)
{
    void *place = wake_image_at(image, offset, size);
    if (!place)
        return false;
    /* Half the cost, since the kernel neither clears nor maps the pages. */
    if (image->fd && wake_file_write_at(image->fd, bytes, size, (int64_t)offset)) {
        wake_core_view_add(image, offset, size);
        return true;
    }
    if (!wake_image_commit(image, offset, size))
        return false;
    memcpy(place, bytes, size);
    return true;
}

/* The first place from `top` on that neither the pool nor the end of a private window cuts. */
static uint64_t heap_place(const struct wake_image *image, uint64_t top, uint64_t size,
                           uint64_t alignment)
{
    const struct wake_geometry *geometry = &image->geometry;
    uint64_t offset = wake_round_up(top > geometry->heap ? top : geometry->heap, alignment);
    uint64_t mapped_end = wake_windows_end(image);
    if (offset + size > geometry->pool && offset < wake_back_heap(geometry))
        offset = wake_round_up(wake_back_heap(geometry), alignment);
    if (image->backing == WAKE_BACKING_PRIVATE && offset < mapped_end && offset + size > mapped_end)
        offset = wake_round_up(mapped_end, alignment);
    return offset;
}

static uint64_t heap_reserve_below(struct wake_image *image, uint64_t end, uint64_t size,
                                   uint64_t alignment)
{
    uint64_t top = image->header->heap_top;
    uint64_t offset = 0;
    if (size > end || !image->geometry.page_size)
        return 0;
    do {
        if (top > end)
            return 0;
        offset = heap_place(image, top, size, alignment);
        if (offset + size > end || !wake_image_at(image, offset, size))
            return 0;
    } while (!atomic_compare_exchange_weak(&image->header->heap_top, &top, offset + size));
    return offset;
}

/* What the crash slots have yet to take. A heap that a limit has cut down keeps nothing back. */
static uint64_t heap_kept_for_crashes(const struct wake_image *image)
{
    const struct wake_geometry *geometry = &image->geometry;
    uint64_t kept = 0;
    if (wake_heap_end(geometry) - wake_pool_end(geometry) < 4 * WAKE_CRASH_ROOM)
        return 0;
    for (size_t i = 0; i < WAKE_CRASH_SLOTS; i++)
        kept += wake_extra(image)->crash_slots[i].offset ? 0 : WAKE_CRASH_BODY_MAX;
    return kept;
}

uint64_t wake_image_reserve(struct wake_image *image, uint64_t size, uint64_t alignment)
{
    uint64_t end = wake_heap_end(&image->geometry) - heap_kept_for_crashes(image);
    return heap_reserve_below(image, end, size, alignment);
}

uint64_t wake_image_reserve_for_crash(struct wake_image *image)
{
    return heap_reserve_below(image, wake_heap_end(&image->geometry), WAKE_CRASH_BODY_MAX, 8);
}

uint64_t wake_image_allocate(struct wake_image *image, uint64_t size, uint64_t alignment)
{
    uint64_t offset = wake_image_reserve(image, size, alignment);
    return offset && wake_image_commit(image, offset, size) ? offset : 0;
}
