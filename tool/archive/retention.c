#include "tool/archive/retention.h"

#include <stdlib.h>
#include <string.h>

#include "lib/format/clock.h"
#include "tool/base/allocate.h"

/* Ages go by the monotonic clock, so that setting the time removes nothing. */
struct full_part {
    uint64_t number, size;
    uint64_t closed_ns; /* may wrap, for a file from before the boot */
};

void retention_add(struct retention *retention, uint64_t part, uint64_t size, uint64_t age_ns)
{
    retention->parts = must_grow(retention->parts, &retention->capacity, retention->count + 1,
                                 sizeof *retention->parts);
    retention->parts[retention->count++] =
        (struct full_part){part, size, wake_monotonic_ns() - age_ns};
    retention->bytes += size;
}

static bool must_go(const struct retention *retention, size_t oldest,
                    const struct keep_limits *limits, uint64_t current_size)
{
    uint64_t age_ns = wake_monotonic_ns() - retention->parts[oldest].closed_ns;
    return (limits->files && retention->count - oldest >= limits->files) ||
           (limits->bytes && retention->bytes + current_size > limits->bytes) ||
           (limits->age_ns && age_ns > limits->age_ns);
}

void retention_apply(struct retention *retention, const struct keep_limits *limits,
                     const struct wake_file_place *place, uint64_t current_size)
{
    size_t gone = 0;
    for (; gone < retention->count && must_go(retention, gone, limits, current_size); gone++) {
        parts_drop(place, retention->parts[gone].number);
        retention->bytes -= retention->parts[gone].size;
    }
    retention->count -= gone;
    if (gone)
        memmove(retention->parts, retention->parts + gone,
                retention->count * sizeof *retention->parts);
}

void retention_free(struct retention *retention)
{
    free(retention->parts);
    *retention = (struct retention){0};
}
