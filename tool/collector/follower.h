/* Follows all traces of one user into one archive. It changes no trace, and none waits for it. */
#ifndef WAKE_TOOL_COLLECTOR_FOLLOWER_H
#define WAKE_TOOL_COLLECTOR_FOLLOWER_H

#include "tool/collector/trace_places.h"
#include "tool/recorder/rebase.h"

#define COLLECTED_NAME "all.wakez"

/* Shared with the supervisor, so that a file which ends one follower is left out by the next. */
struct crash_hint {
    volatile uint64_t reading; /* the id of the trace at hand, or 0 */
    uint64_t bad_trace;        /* the one that the last follower died of, or 0 */
};

struct followed {
    struct target *trace;
    struct trace_place *place;
    struct source_trace source;
    struct batch batch; /* collected, and waiting for traces that are further behind */
    uint64_t horizon;   /* all that is older has been collected; UINT64_MAX if it has caught up */
    uint64_t activity, busy_until_ms, checked_ms, collected_ms;
    uint32_t parted_children;
    bool is_described, has_ended;
};

struct follower {
    struct archive_writer *writer;
    struct trace_places places;
    struct crash_hint *crash_hint;
    struct followed *traces;
    size_t count, capacity;
    size_t behind; /* traces that had more to give in the last pass */
    struct time_base time_base;
    struct batch spare;
    bool has_time_base;
    bool has_new_places, has_moved, cannot_save; /* since the last checkpoint */
    uint64_t saved_part, saved_ms;

    char folder[PATH_MAX];
    int events;  /* inotify */
    void *files; /* a tree of those in the folder at the last look */
    bool has_folder, must_look;
};

/* Runs in the folder of the archive, until a signal comes. Returns the exit status. */
int follow_user(const struct archive_options *options, struct crash_hint *crash_hint, bool stays);

/* follower.c */
__attribute__((format(printf, 2, 3))) void follower_note(struct follower *follower,
                                                         const char *format, ...);
void follower_save(struct follower *follower);

/* follower_folder.c: finds new traces, and forgets those that are gone. */
void follower_read_events(struct follower *follower);
void follower_look(struct follower *follower);

/* follower_pass.c */
/* Owns `fd`. */
void follower_open_trace(struct follower *follower, struct trace_place *place, const char *path,
                         int fd);
/*
 * Takes a batch from each trace that may have news, or from `all`. Returns the most bytes of any.
 */
size_t follower_pass(struct follower *follower, bool all);
void follower_close_traces(struct follower *follower);

#endif
