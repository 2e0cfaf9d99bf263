/* The stretches of time that `record --on` keeps, and the count of what lies between them. */
#ifndef WAKE_TOOL_RECORDER_STRETCHES_H
#define WAKE_TOOL_RECORDER_STRETCHES_H

#include "tool/archive/encoder.h"

/* Calls that are left out. All zero is none. */
struct omission {
    uint64_t skipped, lost;
    uint64_t from_ns, to_ns, last_counter;
};

/* All zero is an empty list. Times are counters. */
struct stretches {
    struct stretch *items; /* in order, and apart */
    size_t count, capacity;
    struct omission untold; /* since the last thing that was kept */
};

void stretches_add(struct stretches *stretches, uint64_t from, uint64_t to);
/* Forgets those that end before `counter`. */
void stretches_expire(struct stretches *stretches, uint64_t counter);
bool stretches_touch(const struct stretches *stretches, uint64_t from, uint64_t to);
/* The end of the last one, of which there must be one. */
uint64_t stretches_end(const struct stretches *stretches);
void stretches_free(struct stretches *stretches);

/* Counts a whole block as left out. */
void stretches_omit(struct stretches *stretches, const struct block_totals *totals);
/*
 * Of what `batch` holds from `from` to `to`, replaces `kept` with what lies in a stretch, and with
 * notices of what is left out before that.
 */
void stretches_sift(struct stretches *stretches, const struct batch *batch, uint64_t from,
                    uint64_t to, struct batch *kept);
/* Adds the notices of all that is untold. */
void stretches_tell(struct stretches *stretches, struct batch *batch);

#endif
