/*
 * Where the pool's units lie. `wakelog set --size` adds parts at the end of the file. Each is a row
 * of units and then their table, and goes on with the numbers where the last one stopped.
 *
 * The command lengthens the file, stores `grown_size` and the part, and then `part_count`. That
 * store pairs with the load in wake_pool_map_parts; without it a part could be seen half written.
 * Each process maps a part when it first meets it. No chunk lies in two parts.
 */
#ifndef WAKE_FORMAT_POOL_PARTS_H
#define WAKE_FORMAT_POOL_PARTS_H

#include "lib/format/image.h"

enum { WAKE_POOL_UNITS_MAX = 1 << 23 };

/* Maps those that are new. One that cannot be mapped is left out, with all after it. */
void wake_pool_map_parts(struct wake_image *image);

/* For the command, which has made the file long enough for `count` units at `offset`. */
void wake_pool_add_part(struct wake_image *image, uint64_t offset, uint32_t count);

/* The units that this process can reach. */
static inline uint32_t wake_pool_units(const struct wake_image *image)
{
    uint32_t parts = image->part_count;
    return parts ? image->parts[parts - 1].end : image->geometry.unit_count;
}

/* The part that holds a unit, or else the last. */
static inline struct wake_pool_part wake_part_of(const struct wake_image *image, uint32_t index)
{
    const struct wake_geometry *geometry = &image->geometry;
    uint32_t part = index < geometry->unit_count ? 0 : image->part_count;
    while (part > 1 && index < image->parts[part - 1].first)
        part--;
    return part ? image->parts[part - 1]
                : (struct wake_pool_part){(char *)image->header + geometry->pool, geometry->pool, 0,
                                          geometry->unit_count, geometry->unit_count};
}

#endif
