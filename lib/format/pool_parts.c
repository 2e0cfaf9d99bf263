#include "lib/format/pool_parts.h"

#include "lib/format/mapping_turn.h"

/* A core holds the table only as far as it is in use. */
static uint32_t units_to_map(const struct wake_image *image, uint32_t first, uint32_t count)
{
    uint32_t used = image->header->units_used;
    if (image->backing != WAKE_BACKING_FIXED || used >= first + count)
        return count;
    return used > first ? used - first : 0;
}

static bool map_next_part(struct wake_image *image)
{
    uint32_t index = image->part_count;
    const struct wake_stored_part *stored = &wake_extra(image)->parts[index];
    const struct wake_geometry *geometry = &image->geometry;
    uint64_t offset = stored->offset;
    uint32_t count = stored->count;
    uint32_t first = index ? image->parts[index - 1].first + image->parts[index - 1].count
                           : geometry->unit_count;
    if (first != wake_pool_units(image) || offset < geometry->file_size ||
        (uint64_t)first + count > WAKE_POOL_UNITS_MAX)
        return false;
    uint32_t mapped = units_to_map(image, first, count);
    uint64_t size = (uint64_t)count * geometry->unit_size + mapped * sizeof(struct wake_unit);
    char *chunks = mapped ? wake_image_at(image, offset, size) : NULL;
    if (!chunks)
        return false;
    image->parts[index] = (struct wake_pool_part){chunks, offset, first, count, first + mapped};
    image->part_count = index + 1;
    return true;
}

void wake_pool_map_parts(struct wake_image *image)
{
    uint32_t stored = wake_extra(image)->part_count;
    if (stored == image->parts_tried || stored > WAKE_POOL_PARTS)
        return;
    WAKE_SCOPED_TURN turn = {0};
    if (!wake_turn_begin(image, &turn))
        return;
    while (image->part_count < stored && map_next_part(image))
        continue;
    image->parts_tried = stored;
}

void wake_pool_add_part(struct wake_image *image, uint64_t offset, uint32_t count)
{
    struct wake_header_extra *extra = wake_extra(image);
    uint32_t index = extra->part_count % WAKE_POOL_PARTS;
    extra->parts[index].offset = offset;
    extra->parts[index].count = count;
    extra->part_count = index + 1;
    /* Fresh units come first, so that no record goes while there is room. */
    uint64_t cursor = image->header->recycle_cursor;
    while (cursor >> 32 &&
           !atomic_compare_exchange_weak(&image->header->recycle_cursor, &cursor,
                                         cursor >> 32 << 32 | image->header->units_used))
        continue;
}
