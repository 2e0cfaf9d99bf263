/*
 * Targets that appear while a command follows: new files in a folder, new traces of a run or name.
 */
#ifndef WAKE_TOOL_CLI_STREAM_WATCH_H
#define WAKE_TOOL_CLI_STREAM_WATCH_H

#include "tool/targets/resolve.h"

struct seen_files {
    struct seen_file *items; /* in order of key, once a look is over */
    size_t count, capacity;
};

/* Set the first three, and leave the rest zero. */
struct watch {
    bool follows, follows_names;
    bool wants_every_run; /* a name means all its traces, not the latest */

    bool follows_runs;
    const char **names, **paths;
    size_t name_count, name_capacity, path_count, path_capacity;
    struct seen_files files, traces;
    char *trace_folder;
    uint64_t looked_ms;
    struct timespec folder_changed;
    unsigned unchanged_looks;
};

/* Opens what the words mean now. What is watched need not exist yet. */
enum status watch_start(struct watch *watch, struct targets *targets, char *const *words,
                        size_t count);
/* Appends what has appeared. Unless it `is_urgent`, it looks only a few times a second. */
void watch_look(struct watch *watch, struct targets *targets, bool is_urgent);
void watch_free(struct watch *watch);

/* Whether more may come after every target has ended. */
static inline bool watch_is_endless(const struct watch *watch)
{
    return watch->follows && (watch->path_count || (watch->follows_names && watch->name_count));
}

#endif
