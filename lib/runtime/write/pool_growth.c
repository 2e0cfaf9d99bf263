#include "lib/runtime/write/pool_growth.h"

#include "lib/format/notice_ring.h"
#include "lib/os/clock.h"
#include "lib/runtime/state/pool_room.h"

enum {
    GROWTH_STEP_MAX = 256 * 1024, /* bytes; each step stalls its thread */
    GROWTH_STEP_MIN = 8,          /* units */
    GROWTH_RETRY_MS = 20,
};

static bool commit_units(struct wake_runtime *runtime, uint32_t used, uint32_t step)
{
    struct wake_image *image = &runtime->image;
    uint32_t left = wake_part_of(image, used).end - used;
    step = step < left ? step : left;
    return wake_may_grow(runtime, step * (image->geometry.unit_size + sizeof(struct wake_unit))) &&
           wake_pool_commit(image, used, used + step);
}

static bool grow_one_step(struct wake_runtime *runtime, uint32_t used)
{
    struct wake_image *image = &runtime->image;
    uint32_t most = GROWTH_STEP_MAX / image->geometry.unit_size;
    uint32_t step = used < most ? used : most;
    if (commit_units(runtime, used, step > GROWTH_STEP_MIN ? step : GROWTH_STEP_MIN) ||
        commit_units(runtime, used, GROWTH_STEP_MIN))
        return true;
    runtime->next_growth_ns = wake_monotonic_ns() + GROWTH_RETRY_MS * WAKE_NS_PER_MS;
    image->header->pool_frozen = 1;
    /* Not on standard error, which takes calls that a sandbox may forbid. */
    if (!atomic_exchange(&wake_extra(image)->told_of_freeze, 1))
        wake_notice_add(image, WAKE_NOTICE_CONTROL, 0, "",
                        "the trace stops growing while its file system is nearly full");
    return false;
}

uint32_t wake_pool_grow_to(struct wake_runtime *runtime, uint32_t units)
{
    struct wake_image *image = &runtime->image;
    uint32_t used = wake_units_used(image);
    /* The bound is for a count that junk keeps setting back. */
    for (int steps = 0; steps < 64 && used < units + WAKE_RESERVE_UNITS; steps++) {
        if (used == wake_pool_units(image) || image->header->pool_frozen ||
            !grow_one_step(runtime, used))
            break;
        used = wake_units_used(image);
    }
    return used;
}

void wake_pool_thaw(struct wake_runtime *runtime)
{
    struct wake_image *image = &runtime->image;
    wake_pool_map_parts(image);
    if (image->header->pool_frozen && wake_monotonic_ns() >= runtime->next_growth_ns &&
        grow_one_step(runtime, wake_units_used(image)))
        image->header->pool_frozen = 0;
}
