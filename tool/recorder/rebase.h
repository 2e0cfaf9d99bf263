/*
 * An archive orders its records by one kind of counter. The records of a trace that reads the other
 * kind each get a context of their own, with the exact time and the counter that goes with it.
 */
#ifndef WAKE_TOOL_RECORDER_REBASE_H
#define WAKE_TOOL_RECORDER_REBASE_H

#include "tool/model/batch.h"

/* An early reading of the archive's counter, from which its rate is measured. */
struct time_base {
    uint32_t counter_kind;
    uint64_t counter, monotonic_ns;
};

struct time_base time_base_read(uint32_t counter_kind);
/* How far the counter moves in that time; at most 2^62. */
uint64_t time_base_ticks(const struct time_base *base, uint64_t ns);
/* `batch` comes from trace_collect. `rebased` must be another. */
void batch_rebase(const struct batch *batch, const struct time_base *base, struct batch *rebased);
/*
 * A trace puts some notices before or after all else, by a counter of 0 or UINT64_MAX. These get
 * the one of their time, but an end none below `last_counter` or that of a record in the batch.
 */
void batch_place_notices(struct batch *batch, const struct time_base *base, uint64_t last_counter);

#endif
