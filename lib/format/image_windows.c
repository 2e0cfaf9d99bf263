#include "lib/format/image_windows.h"

#include "lib/format/mapping_turn.h"
#include "lib/os/mapping.h"
#include "lib/os/memory.h"

enum { WINDOW_SIZE_MIN = 256 * 1024 };

static void *window_find(const struct wake_image *image, uint64_t offset, uint64_t end)
{
    for (uint32_t i = image->window_count; i-- > 0;) {
        const struct wake_window *window = &image->windows[i];
        if (window->start <= offset && end <= window->end)
            return window->address + (offset - window->start);
    }
    return NULL;
}

uint64_t wake_windows_end(const struct wake_image *image)
{
    uint64_t end = image->first_size;
    for (uint32_t i = image->window_count; i-- > 0;)
        end = image->windows[i].end > end ? image->windows[i].end : end;
    return end;
}

bool wake_window_add(struct wake_image *image, struct wake_window window)
{
    if (image->window_count == WAKE_WINDOWS_MAX)
        return false;
    image->windows[image->window_count] = window;
    image->window_count++;
    return true;
}

void wake_windows_unmap(struct wake_image *image)
{
    for (uint32_t i = atomic_exchange(&image->window_count, 0); i-- > 0;)
        wake_unmap(image->windows[i].address, image->windows[i].end - image->windows[i].start);
}

static struct wake_window window_plan(const struct wake_image *image, uint64_t end, uint64_t limit)
{
    uint64_t page = wake_page_size();
    uint64_t first_end = wake_round_up(image->first_size, page);
    uint64_t mapped_end = wake_round_up(wake_windows_end(image), page);
    uint64_t step = mapped_end - first_end;
    uint64_t wanted = mapped_end + (step > WINDOW_SIZE_MIN ? step : WINDOW_SIZE_MIN);
    wanted = wanted < limit ? wanted : limit;
    return (struct wake_window){
        .start = image->backing == WAKE_BACKING_PRIVATE ? mapped_end : first_end - page,
        .end = wake_round_up(wanted > end ? wanted : end, page),
    };
}

/* Anyone may have stored a greater length in the header, so the file itself must bear it out. */
static bool window_is_in_file(const struct wake_image *image, struct wake_window window)
{
    return window.end <= image->size ||
           wake_mapping_is_backed(window.address + (window.end - window.start - wake_page_size()));
}

static void window_open(struct wake_image *image, uint64_t offset, uint64_t end, uint64_t limit)
{
    struct wake_window window = window_plan(image, end, limit);
    uint64_t size = window.end - window.start;
    if (offset < window.start || size > SIZE_MAX / 2)
        return;
    window.address = image->backing == WAKE_BACKING_PRIVATE
                         ? wake_map_sparse(size)
                         : wake_mapping_extend((char *)image->header + window.start, size);
    if (!window.address)
        return;
    if (!window_is_in_file(image, window) || !wake_window_add(image, window)) {
        wake_unmap(window.address, size);
        return;
    }
    if (end > image->size)
        image->size = window.end;
}

/* How far the image may be asked for bytes that end at `end`. */
static uint64_t window_limit(const struct wake_image *image, uint64_t end)
{
    uint64_t size = image->size;
    return end > size && image->backing == WAKE_BACKING_SHARED ? wake_extra(image)->grown_size
                                                               : size;
}

void *wake_window_at(struct wake_image *image, uint64_t offset, uint64_t size)
{
    uint64_t end = offset + size;
    uint64_t limit = window_limit(image, end);
    if (end < offset || end > limit || limit >= WAKE_FILE_SIZE_LIMIT)
        return NULL;
    void *found = end <= image->size ? window_find(image, offset, end) : NULL;
    if (found || image->backing == WAKE_BACKING_FIXED)
        return found;
    WAKE_KEEP_ERRNO;
    {
        WAKE_SCOPED_TURN turn = {0};
        if (wake_turn_begin(image, &turn) &&
            (end > image->size || !window_find(image, offset, end)))
            window_open(image, offset, end, limit);
    }
    return end <= image->size ? window_find(image, offset, end) : NULL;
}
