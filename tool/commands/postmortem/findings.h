/* All that is known of one run and its threads, ready to print as text or JSON. */
#ifndef WAKE_TOOL_COMMANDS_POSTMORTEM_FINDINGS_H
#define WAKE_TOOL_COMMANDS_POSTMORTEM_FINDINGS_H

#include "tool/commands/postmortem/records.h"
#include "tool/model/target.h"
#include "tool/unwind/binary.h"

struct postmortem_settings {
    size_t records;
    struct binary_search search;
    bool all_frames, all_threads, json;
    uint32_t live_pid; /* or 0 */
    struct {
        uint32_t pid; /* 0 for none */
        uint64_t active_ns;
    } earlier_death; /* of a run with the name that was asked for */
};

/* An address that a crashed thread had in hand, and the records that mention it. */
struct clue {
    uint64_t value;
    char where[160]; /* as "the fault's address, rdi" */
    struct last_records records;
};

struct thread_info {
    uint32_t pid, tid;
    const struct thread_state *state; /* all zero if only its records are known */
    struct last_records records;
    uint64_t last_ns; /* of its last record */
    struct clue *clues;
    size_t clue_count;

    struct thread_info *holder; /* of the mutex that it waits for, or NULL */
    bool is_holder;             /* another thread waits for it */
    bool is_deadlocked, starts_cycle;
    /* Threads with one stack follow each other in the list. */
    const struct thread_info *first_alike;
    size_t alike_count;
};

struct postmortem {
    const struct postmortem_settings *settings;
    struct target *const *targets; /* the run's first trace comes first; none for a bare process */
    size_t target_count;
    struct program program;
    bool is_core, has_trace;
    const char *command; /* as a core has it, or "" */
    struct stacks stacks;
    struct thread_info **threads; /* those that matter most come first */
    size_t count, capacity;
    void *by_thread;
    uint64_t records, lost;
    uint64_t whole_since_ns; /* no record after this is missing; 0 if none is at all */
    uint64_t now_ns;         /* 0 unless the program runs */
    char *ending;            /* the text of the last `end` event, or NULL */
};

/* The thread that took the signal which ended the program, or NULL. */
const struct thread_info *crashed_thread(const struct postmortem *postmortem);
/* How long a thread of a running program has recorded nothing; 0 if that is not known. */
uint64_t silence_of(const struct postmortem *postmortem, const struct thread_info *info);

#endif
