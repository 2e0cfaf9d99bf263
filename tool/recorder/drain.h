/* Moves records from any number of traces into one archive, in order of time. */
#ifndef WAKE_TOOL_RECORDER_DRAIN_H
#define WAKE_TOOL_RECORDER_DRAIN_H

#include "tool/recorder/rebase.h"
#include "tool/recorder/run_summary.h"

struct drain {
    struct run_summary summary;
    const struct recorded_process *process;
    struct recorded_trace *sources;
    size_t count, capacity, limit;
    size_t behind;   /* sources that had more to give in the last pass */
    uint32_t serial; /* traces so far */
    struct time_base time_base;
    struct batch spare;
    bool failed; /* a trace could not be recorded */
};

/* `summary` has yet to be begun, which may wait until sources have been added. */
void drain_open(struct drain *drain, const struct recorded_process *process);
/* Lets go of the traces, whose writers then wait no longer. */
void drain_close(struct drain *drain);

/* Descriptors limit how many traces it can hold at once. */
bool drain_has_room(const struct drain *drain);
/* Owns `trace`, also if it reports a failure. `skip_past` leaves out what that holds already. */
void drain_add(struct drain *drain, struct target *trace, bool own, bool skip_past);
void drain_add_file(struct drain *drain, const char *path, bool skip_past);
bool drain_knows_trace(const struct drain *drain, uint64_t id);
bool drain_knows_process(const struct drain *drain, uint32_t pid);

/* Takes a batch from each trace, and closes those that have ended. Returns whether any had news. */
bool drain_pass(struct drain *drain);
/* Until a writer calls, a signal arrives or the time is up. */
void drain_sleep(struct drain *drain, unsigned milliseconds);
/* For when the recorded process has ended: finds whether its own trace goes on. */
void drain_find_survivors(struct drain *drain);
/* Takes what the traces hold now, and closes them all. */
void drain_finish(struct drain *drain);

#endif
