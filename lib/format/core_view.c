#include "lib/format/core_view.h"

#include <errno.h>
#include <string.h>

#include "lib/format/image_windows.h"
#include "lib/format/mapping_turn.h"
#include "lib/os/mapping.h"
#include "lib/os/memory.h"

enum {
    RANGE_UNIT = 4096,
    /* Dumped beyond the heap's top, for rules and sites that come while a process is idle. */
    HEAP_LOOKAHEAD = 32 * 1024,
};

struct unit_range {
    uint32_t start, end;
};

static struct unit_range range_unpack(uint64_t word)
{
    return (struct unit_range){(uint32_t)(word >> 32), (uint32_t)word};
}

/* The units that lie between them. An unused entry is nearer than all that do not touch. */
static uint64_t range_distance(uint64_t word, struct unit_range wanted)
{
    struct unit_range listed = range_unpack(word);
    if (!word)
        return 1;
    if (listed.end < wanted.start)
        return (uint64_t)(wanted.start - listed.end) + 1;
    return wanted.end < listed.start ? (uint64_t)(listed.start - wanted.end) + 1 : 0;
}

static uint64_t range_joined(uint64_t word, struct unit_range wanted)
{
    struct unit_range listed = word ? range_unpack(word) : wanted;
    return (uint64_t)(listed.start < wanted.start ? listed.start : wanted.start) << 32 |
           (listed.end > wanted.end ? listed.end : wanted.end);
}

/* False if another process changed the nearest entry first. */
static bool range_try_add(struct wake_header_extra *extra, struct unit_range wanted)
{
    size_t nearest = 0;
    uint64_t nearest_word = extra->committed[0];
    for (size_t i = 0; i < WAKE_COMMITTED_RANGES; i++) {
        uint64_t word = extra->committed[i];
        if (range_joined(word, wanted) == word)
            return true;
        if (range_distance(word, wanted) < range_distance(nearest_word, wanted)) {
            nearest = i;
            nearest_word = word;
        }
    }
    if (!atomic_compare_exchange_strong(&extra->committed[nearest], &nearest_word,
                                        range_joined(nearest_word, wanted)))
        return false;
    extra->committed_changes++;
    return true;
}

void wake_core_view_add(struct wake_image *image, uint64_t offset, uint64_t size)
{
    struct unit_range wanted = {(uint32_t)(offset / RANGE_UNIT),
                                (uint32_t)(wake_round_up(offset + size, RANGE_UNIT) / RANGE_UNIT)};
    if (image->backing != WAKE_BACKING_SHARED || !size)
        return;
    while (!range_try_add(wake_extra(image), wanted))
        continue;
    wake_core_view_update(image);
}

uint64_t wake_committed_size(const struct wake_image *image)
{
    uint64_t units = 0;
    for (size_t i = 0; i < WAKE_COMMITTED_RANGES; i++) {
        struct unit_range listed = range_unpack(wake_extra(image)->committed[i]);
        units += listed.end > listed.start ? listed.end - listed.start : 0;
    }
    return units * RANGE_UNIT;
}

static void view_mark(const struct wake_image *image, uint64_t start, uint64_t end)
{
    const struct wake_core_map *map = image->core_view.map;
    uint64_t page = image->geometry.page_size;
    start = start / page * page;
    end = wake_round_up(end < image->size ? end : image->size, page);
    for (const struct wake_core_part *part = map->parts; part < map->parts + map->count; part++) {
        uint64_t from = start > part->start ? start : part->start;
        uint64_t to = end < part->end ? end : part->end;
        if (from < to)
            wake_mapping_set_dumped((char *)(uintptr_t)part->address + (from - part->start),
                                    to - from, true);
    }
}

/* Needs the turn. */
static void view_mark_changes(struct wake_image *image)
{
    struct wake_core_view *view = &image->core_view;
    const struct wake_header_extra *extra = wake_extra(image);
    uint64_t top = image->header->heap_top;
    view->changes_seen = extra->committed_changes;
    for (size_t i = 0; i < WAKE_COMMITTED_RANGES; i++) {
        uint64_t word = extra->committed[i];
        uint64_t start = (uint64_t)range_unpack(word).start * RANGE_UNIT;
        uint64_t end = (uint64_t)range_unpack(word).end * RANGE_UNIT;
        if (word != view->marked[i])
            view_mark(image, start, end + (start < top && top <= end ? HEAP_LOOKAHEAD : 0));
        view->marked[i] = word;
    }
}

/* The view reaches only as far as the windows do. */
static void view_map_committed(struct wake_image *image)
{
    for (size_t i = 0; i < WAKE_COMMITTED_RANGES; i++) {
        uint64_t end = (uint64_t)range_unpack(wake_extra(image)->committed[i]).end * RANGE_UNIT;
        if (end)
            wake_image_at(image, end - sizeof end, sizeof end);
    }
}

void wake_core_view_update(struct wake_image *image)
{
    if (!image->core_view.map ||
        image->core_view.changes_seen == wake_extra(image)->committed_changes)
        return;
    WAKE_SCOPED_TURN turn = {0};
    if (!wake_turn_begin(image, &turn))
        return;
    view_map_committed(image);
    view_mark_changes(image);
}

void wake_core_view_add_all(struct wake_image *image)
{
    WAKE_SCOPED_TURN turn = {0};
    if (image->core_view.map && !image->core_view.has_all && wake_turn_begin(image, &turn)) {
        view_mark(image, 0, wake_pool_end(&image->geometry));
        image->core_view.has_all = true;
    }
}

static void map_add_part(struct wake_core_map *map, const char *address, uint64_t start,
                         uint64_t end)
{
    map->parts[map->count] = (struct wake_core_part){(uintptr_t)address, start, end};
    map->count++;
}

static void map_private_windows(struct wake_image *image)
{
    struct wake_core_map *map = (void *)((char *)image->header + wake_spare_page(&image->geometry));
    while (map->count < image->window_count) {
        struct wake_window window = image->windows[map->count];
        map_add_part(map, window.address, window.start, window.end);
    }
}

/* Each part is followed by one more page, from which the next can grow with no handle. */
static void view_lengthen(struct wake_image *image)
{
    struct wake_core_map *map = image->core_view.map;
    uint64_t page = image->geometry.page_size;
    uint64_t end = wake_windows_end(image);
    const struct wake_core_part *last = map ? &map->parts[map->count - 1] : NULL;
    if (!last || end <= last->end)
        return;
    char *seed = (char *)(uintptr_t)last->address + (last->end - last->start);
    char *address = wake_mapping_grow_page(seed, page, end - last->end + page);
    if (!address)
        return;
    map_add_part(map, address, last->end, end);
    memset(image->core_view.marked, 0, sizeof image->core_view.marked);
    view_mark_changes(image);
}

void wake_core_view_follow(struct wake_image *image)
{
    WAKE_KEEP_ERRNO;
    WAKE_SCOPED_TURN turn = {0};
    if (wake_turn_begin(image, &turn))
        (image->backing == WAKE_BACKING_PRIVATE ? map_private_windows : view_lengthen)(image);
}

void wake_core_view_open(struct wake_image *image, int fd)
{
    uint64_t page = image->geometry.page_size;
    uint64_t spare = wake_spare_page(&image->geometry);
    char *address = wake_image_commit(image, spare, 1)
                        ? wake_mapping_for_cores(fd, image->first_size + page, spare, page)
                        : NULL;
    WAKE_SCOPED_TURN turn = {0};
    if (!address || !wake_turn_begin(image, &turn))
        return;
    struct wake_core_map *map = (void *)(address + spare);
    map->count = 0;
    map_add_part(map, address, 0, image->first_size);
    image->core_view = (struct wake_core_view){.map = map};
    /* A core holds a shared mapping after all, holes too, once its file has been deleted. */
    wake_mapping_set_dumped(image->header, image->first_size, false);
    for (uint32_t i = 0; i < image->window_count; i++) {
        struct wake_window window = image->windows[i];
        wake_mapping_set_dumped(window.address, window.end - window.start, false);
    }
    view_lengthen(image);
    view_mark_changes(image);
}

void wake_core_view_close(struct wake_image *image)
{
    const struct wake_core_map *map = atomic_exchange(&image->core_view.map, NULL);
    uint64_t seed_size = image->geometry.page_size;
    /* Backwards, since the map lies in the first part. */
    for (uint64_t i = map ? map->count : 0; i-- > 0; seed_size = 0) {
        struct wake_core_part part = map->parts[i];
        wake_unmap((void *)(uintptr_t)part.address, part.end - part.start + seed_size);
    }
}
