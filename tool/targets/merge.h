/* The events of several targets as one stream, in order of time. */
#ifndef WAKE_TOOL_TARGETS_MERGE_H
#define WAKE_TOOL_TARGETS_MERGE_H

#include "tool/targets/resolve.h"

/* All zero is a merge with nothing to give. Only `source` is for callers. */
struct merge {
    struct target *source; /* of the last event */

    const struct targets *targets;
    struct merge_input *inputs;
    /* Those with an event at hand, as a heap; and those that are followed but had none. */
    struct merge_input **ready, **quiet;
    size_t ready_count, quiet_count;
    bool alone, top_given;
    uint64_t horizon_ns; /* no quiet input is expected to bring an event older than this */
    unsigned pause_ms;   /* before the next look; 0 unless the last one found nothing */
};

#define SCOPED_MERGE __attribute__((cleanup(merge_free))) struct merge

/* Refuses a target that has no events. May be called again, to read from the beginning. */
enum status merge_start(struct merge *merge, const struct targets *targets,
                        const struct reading *reading);
void merge_free(struct merge *merge);

/*
 * The event lasts until the next call. NEXT_IDLE comes only when following, and is the moment to
 * flush: the call after it first sleeps a few milliseconds, or until a signal is caught.
 */
enum next merge_next(struct merge *merge, struct event *event);

/* How much has been read, from 0 to 1. */
double merge_progress(const struct merge *merge);

#endif
