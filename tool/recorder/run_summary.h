/* What an archive says of its program: which of the traces stands for it, and how it ended. */
#ifndef WAKE_TOOL_RECORDER_RUN_SUMMARY_H
#define WAKE_TOOL_RECORDER_RUN_SUMMARY_H

#include "lib/format/layout.h"
#include "tool/archive/writer.h"
#include "tool/recorder/recorded_process.h"

/* What a trace has to show for being the one that `postmortem` describes. */
enum claim {
    CLAIM_NONE,
    CLAIM_RELATIVE,
    CLAIM_RELATIVE_DIED,
    CLAIM_OWN,
    CLAIM_RELATIVE_CRASHED,
    CLAIM_OWN_CRASHED
};

struct run_summary {
    struct archive_writer *writer;
    struct program program;
    struct wake_identity texts; /* what `program` points at */
    char output[512];
    enum claim claim;
    uint64_t counter_id;   /* of the archive; 0 until it is known */
    uint64_t trace_id;     /* of the trace that stands for the program */
    struct notice own_end; /* the end of the recorded process's trace, if `has_own_end` */
    bool has_own_end;
    bool outlived; /* that trace went on after the process had ended */
};

/* Until a trace is known, the program is the command as it was typed. */
void run_summary_begin(struct run_summary *summary, struct archive_writer *writer,
                       const char *command, pid_t pid);
/* `own` says that it is the recorded process's, and not a descendant's. */
void run_summary_meet(struct run_summary *summary, const struct target *trace, bool own);
/* A child with a trace of its own has outlived the process, as a daemon does, and has now ended. */
void run_summary_meet_daemon(struct run_summary *summary, const struct target *trace);
/*
 * Takes the end out of a batch of the recorded process's run: the archive has one, which comes
 * last. That of a child's own trace counts only if the process was outlived.
 */
void run_summary_take_end(struct run_summary *summary, struct batch *batch,
                          const struct recorded_process *process, bool is_child);
void run_summary_add_crashes(struct run_summary *summary, struct target *trace);
void run_summary_finish(struct run_summary *summary, const struct recorded_process *process);

#endif
