/*
 * Writers wait for `wakelog record`, but only while it makes progress.
 *
 * While a recorder is attached, a chunk is recycled only once `drained` of its writer has passed
 * it. A writer that finds no such chunk sleeps until `progress` moves. If it does not move for a
 * second the writer notes that in `stalled_at`, and all writers overwrite as usual until it does.
 * The recorder then finds a gap in the stream's numbers, and counts it as lost.
 *
 * Every access is sequentially consistent, for three pairs:
 *   - the recorder stores `drained` after it has copied a chunk, and a writer loads it before it
 *     recycles the chunk. Otherwise the copy could see new records;
 *   - a writer sets `waiting` and then sleeps on `progress`, while the recorder raises `progress`
 *     and then reads `waiting`. Otherwise a wake-up could be missed;
 *   - `wanted` wakes the recorder in the same way.
 */
#ifndef WAKE_FORMAT_RECORDER_H
#define WAKE_FORMAT_RECORDER_H

#include <stdbool.h>

#include "lib/format/layout.h"

/*
 * Names the recorder's folder: see lib/os/announce.h. A program that finds it starts with the
 * recorder attached. So does a trace that parts from a recorded one, by `announce_name`.
 */
#define WAKE_RECORDER_VARIABLE "WAKELOG_RECORDER"
#define WAKE_RECORDER_ATTACHED UINT64_C(0x726564726f636572)
/* In its place: writers wake this recorder, but never wait for it. */
#define WAKE_RECORDER_LISTENS UINT64_C(0x72656e657473696c)
/*
 * Or: it was stalled when the trace began. Nobody waits for it, and a clean exit thins the trace.
 */
#define WAKE_RECORDER_AWAY UINT64_C(0x79617761656e6f67)

/* Whether a recorder has yet to finish with the trace, which must not be thinned then. */
static inline bool wake_recorder_is_reading(uint64_t attached)
{
    return attached == WAKE_RECORDER_ATTACHED || attached == WAKE_RECORDER_LISTENS;
}

/* For writers. */
bool wake_recorder_holds_chunks(struct wake_recorder_link *link);
void wake_recorder_call(struct wake_recorder_link *link);
void wake_recorder_await(struct wake_recorder_link *link, uint32_t seen_progress);
void wake_recorder_give_up(struct wake_recorder_link *link, uint32_t seen_progress);

/* For the recorder, which reports progress after each pass, also an empty one. */
void wake_recorder_attach(struct wake_recorder_link *link, bool wait);
void wake_recorder_detach(struct wake_recorder_link *link);
void wake_recorder_report_progress(struct wake_recorder_link *link);
/* Returns early when a writer calls, which it does for each quarter of the pool that it fills. */
void wake_recorder_sleep(struct wake_recorder_link *link, unsigned milliseconds);

#endif
