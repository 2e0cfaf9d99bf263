/* What a target knows of each thread, gathered in one pass over its events. */
#ifndef WAKE_TOOL_COMMANDS_POSTMORTEM_THREADS_H
#define WAKE_TOOL_COMMANDS_POSTMORTEM_THREADS_H

#include "tool/model/target.h"
#include "tool/sources/core/dump.h"

struct kept_record {
    struct event event;
    uint64_t *payload;
    size_t capacity;
};

/* A crash block. Its snapshot is empty if there is none. */
struct caught {
    struct process_snapshot snapshot;
    void *body;
};

struct thread_info {
    uint32_t pid, tid;
    const struct snapshot_thread *in_core; /* or NULL */
    bool took_signal;                      /* that the core is of */
    struct caught fatal, handled;          /* the latest of each */
    uint64_t record_count, last_ns;
    struct kept_record *ring; /* record n is at n % keep */
    size_t ring_capacity;
};

struct postmortem {
    struct target *target;
    const struct dump *dump; /* NULL unless the target is a core */
    bool has_trace;
    size_t keep;
    struct thread_info **threads; /* those that took a signal first, then by their last record */
    size_t count, capacity;
    void *by_thread;
    uint64_t records, lost;
    char *ending; /* the text of the last `end` event, or NULL */
};

/* Keeps the last `keep` records of each thread. */
enum status postmortem_gather(struct postmortem *postmortem, struct target *target, size_t keep);
void postmortem_free(struct postmortem *postmortem);

#endif
