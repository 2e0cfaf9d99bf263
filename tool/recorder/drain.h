/* Moves records from any number of traces into one archive, in order of time. */
#ifndef WAKE_TOOL_RECORDER_DRAIN_H
#define WAKE_TOOL_RECORDER_DRAIN_H

#include "tool/recorder/rebase.h"
#include "tool/recorder/run_summary.h"
#include "tool/recorder/trigger.h"

enum drain_mode {
    DRAIN_WAITED_FOR, /* writers wait for it */
    DRAIN_WOKEN,      /* they only wake it, and it counts what they overwrite */
};

enum { DRAIN_RETIRED_IDS = 4096 };

struct drain {
    struct run_summary summary;
    const struct recorded_process *process;
    enum drain_mode mode;
    struct trigger *trigger; /* NULL to keep all */
    int trace_folder;        /* in which it may remove traces that it has drained; or -1 */
    uint64_t own_run;        /* the id of the recorded process's run */
    uint64_t announce_name;  /* what a trace tells the traces that part from it; or 0 */
    /* A trace can be found in two ways, the second time after it has ended. */
    uint64_t retired_ids[DRAIN_RETIRED_IDS];
    size_t retired;
    struct recorded_trace *sources;
    size_t count, capacity, limit;
    size_t behind;   /* sources that had more to give in the last pass */
    uint32_t serial; /* traces so far */
    struct time_base time_base;
    struct batch spare;
    bool appends; /* to the files of an earlier recorder */
    bool failed;  /* a trace could not be recorded */
};

/* `summary` has yet to be begun, which may wait until sources have been added. */
void drain_open(struct drain *drain, const struct recorded_process *process, enum drain_mode mode);
/* Sends all that follows through `trigger`, which it does not own. */
void drain_set_trigger(struct drain *drain, struct trigger *trigger);
/* Lets go of the traces, whose writers then wait no longer. */
void drain_close(struct drain *drain);

/* Descriptors limit how many traces it can hold at once. */
bool drain_has_room(const struct drain *drain);
/* Whether ended traces are piling up, so that new programs had better wait. */
bool drain_is_congested(const struct drain *drain);
/* Owns `trace`, also if it reports a failure. `skip_past` leaves out what that holds already. */
void drain_add(struct drain *drain, struct target *trace, bool own, bool skip_past);
void drain_add_file(struct drain *drain, const char *path, bool skip_past);
bool drain_knows_trace(const struct drain *drain, uint64_t id);
bool drain_knows_run(const struct drain *drain, uint64_t run_id);
bool drain_knows_process(const struct drain *drain, uint32_t pid);

/* Takes a batch from each trace, and closes those that have ended. Returns whether any had news. */
bool drain_pass(struct drain *drain);
/* Puts all that has been taken into the file. */
void drain_flush(struct drain *drain);
/* For `--on`, when the recorded process has ended with anything but 0. */
void drain_note_death(struct drain *drain);
/* Until a writer calls, a signal arrives or the time is up. */
void drain_sleep(struct drain *drain, unsigned milliseconds);
/* For when the recorded process has ended: finds whether its own trace goes on. */
void drain_find_survivors(struct drain *drain);
/* Takes what the traces hold now, and closes them all. */
void drain_finish(struct drain *drain);

#endif
