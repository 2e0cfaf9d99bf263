/* WAKE_ONCE and WAKE_EVERY. */
#include "lib/runtime/write/handle.h"

static void count_as_limited(struct wake_runtime *runtime, struct wake_place place)
{
    WAKE_KEEP_ERRNO;
    struct wake_rate_limit *rate_limits =
        place.block ? wake_site_rate_limits(&runtime->image, place.block, true) : NULL;
    if (rate_limits)
        rate_limits[place.index].held++;
}

wake_handle_ wake_count_call(wake_handle_ handle, uint64_t period)
{
    const struct wake_site *row = wake_row_of(handle);
    struct wake_runtime *runtime = wake_the_runtime;
    if (!runtime)
        return NULL;
    struct wake_place place = wake_row_place(runtime, row);
    /* A row counts for itself only if the trace had no room for its site. */
    _Atomic uint64_t *calls = wake_place_calls(row, place);
    uint64_t before = calls ? (*calls)++ : wake_cache_of(row)->calls++;
    if (period ? before % period == 0 : before == 0)
        return wake_open_row(row);
    count_as_limited(runtime, place);
    return NULL;
}
