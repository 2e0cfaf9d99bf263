#include "lib/runtime/state/pool_room.h"

enum { POOL_FIRST_UNITS = 64 };

bool wake_pool_commit(struct wake_image *image, uint32_t used, uint32_t wanted)
{
    const struct wake_geometry *geometry = &image->geometry;
    uint64_t count = wanted - used;
    if (!wake_image_commit(image, wake_unit_offset(image, used),
                           count * sizeof(struct wake_unit)) ||
        !wake_image_commit(image, wake_chunk_offset(image, used), count * geometry->unit_size))
        return false;
    while (used < wanted &&
           !atomic_compare_exchange_weak(&image->header->units_used, &used, wanted))
        continue;
    return true;
}

bool wake_pool_begin(struct wake_image *image)
{
    const struct wake_geometry *geometry = &image->geometry;
    if (!geometry->unit_count)
        return true;
    image->part_count = image->parts_tried = 0;
    image->header->writers_used = WAKE_RESERVE_WRITERS;
    return wake_image_commit(image, geometry->writers,
                             WAKE_RESERVE_WRITERS * sizeof(struct wake_writer)) &&
           wake_pool_commit(image, 0, POOL_FIRST_UNITS);
}
