/* How much of the pool is backed by pages, and how much of that the writers have pinned. */
#ifndef WAKE_RUNTIME_STATE_POOL_ROOM_H
#define WAKE_RUNTIME_STATE_POOL_ROOM_H

#include "lib/format/chunk.h"

enum {
    /* Only errors and warnings may take these. The units are enough for the longest record. */
    WAKE_RESERVE_UNITS = 40,
    WAKE_RESERVE_WRITERS = 16,
};

/* Commits what an error needs, so that it finds room however full the file system becomes. */
bool wake_pool_begin(struct wake_image *image);

/* Commits the units from `used`, which was their count, up to `wanted`. */
bool wake_pool_commit(struct wake_image *image, uint32_t used, uint32_t wanted);

/* The units that the pool has, or can still grow to. */
static inline uint32_t wake_pool_capacity(const struct wake_image *image)
{
    return image->header->pool_frozen ? wake_units_used(image) : wake_pool_units(image);
}

/* A death between two stores leaves the count a little off, so it may have wrapped. */
static inline uint32_t wake_pool_pinned(const struct wake_image *image)
{
    uint32_t pinned = wake_extra(image)->pinned_units;
    return pinned > INT32_MAX ? 0 : pinned;
}

/* The same for the chunks that sites hold. */
static inline uint32_t wake_pool_held(const struct wake_image *image)
{
    uint32_t held = wake_extra(image)->held_units;
    return held > INT32_MAX ? 0 : held;
}

/* Whether `more` pinned units would leave the reserve whole. */
static inline bool wake_pool_can_pin(const struct wake_image *image, uint32_t more)
{
    uint32_t capacity = wake_pool_capacity(image);
    uint32_t reserve = capacity / 16 > WAKE_RESERVE_UNITS ? capacity / 16 : WAKE_RESERVE_UNITS;
    return wake_pool_pinned(image) + more + reserve <= capacity;
}

#endif
