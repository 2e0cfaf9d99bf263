/*
 * The events of several targets as one stream. Targets that share a counter form a group, which is
 * ordered by that counter, so that cause comes before effect. Groups are merged by the wall clock.
 */
#ifndef WAKE_TOOL_TARGETS_MERGE_H
#define WAKE_TOOL_TARGETS_MERGE_H

#include "tool/base/heap.h"
#include "tool/targets/resolve.h"

/* All zero is a merge with nothing to give. Only `source` and `targets` are for callers. */
struct merge {
    struct target *source; /* of the last event */
    const struct targets *targets;

    struct pointer_list inputs;
    struct pointer_list ready; /* a heap by time: each group's first, and those in no group */
    struct pointer_list quiet; /* followed, and without an event when last asked */
    struct merge_group *groups;
    bool is_alone;
    struct merge_input *given; /* its event was the last one */
    /* No quiet input is expected to bring an event from before these. */
    uint64_t horizon_ns, horizon_counters[2];
    uint64_t local_counter_ids[2];
    unsigned given_since_asking;
    unsigned pause_ms; /* before the next look; 0 unless the last one found nothing */
};

#define SCOPED_MERGE __attribute__((cleanup(merge_free))) struct merge

/* Refuses a target that has no events. May be called again, to read from the beginning. */
enum status merge_start(struct merge *merge, const struct targets *targets,
                        const struct reading *reading);
/* Adds one target, to an empty merge or to one that is being read. */
enum status merge_add(struct merge *merge, struct target *target, const struct reading *reading);
void merge_free(struct merge *merge);

/*
 * The event lasts until the next call. NEXT_IDLE comes only when following, and is the moment to
 * flush: the call after it first sleeps a few milliseconds, or until a signal is caught.
 */
enum next merge_next(struct merge *merge, struct event *event);

/*
 * After NEXT_END, while waiting for a target to add: makes the next call sleep as after NEXT_IDLE.
 */
void merge_rest(struct merge *merge);

/* How much has been read, from 0 to 1. */
double merge_progress(const struct merge *merge);

#endif
