/* Batches that overlap in time are cut at one counter, so that they can be read in turn. */
#ifndef WAKE_TOOL_ARCHIVE_OVERLAP_H
#define WAKE_TOOL_ARCHIVE_OVERLAP_H

#include "tool/model/batch.h"

/* Moves what lies beyond `counter` into `later`, which it empties first. */
void batch_split(struct batch *batch, uint64_t counter, struct batch *later);
/* The counter of its earliest record; UINT64_MAX if it has none. */
uint64_t batch_first_counter(const struct batch *batch);
/* The counter of its latest record; 0 if it has none. */
uint64_t batch_last_counter(const struct batch *batch);
/* Restores the order that a batch promises, after more runs were appended to it. */
void batch_sort_runs(struct batch *batch);

static inline bool batch_is_empty(const struct batch *batch)
{
    return !batch->run_count && !batch->notice_count;
}

static inline void batch_swap(struct batch *a, struct batch *b)
{
    struct batch held = *a;
    *a = *b;
    *b = held;
}

#endif
