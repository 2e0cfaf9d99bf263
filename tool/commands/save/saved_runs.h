/* The runs behind the targets of `save`. Each becomes a member of the archive. */
#ifndef WAKE_TOOL_COMMANDS_SAVE_SAVED_RUNS_H
#define WAKE_TOOL_COMMANDS_SAVE_SAVED_RUNS_H

#include "tool/archive/event_writer.h"
#include "tool/targets/resolve.h"
#include "tool/unwind/binary.h"

struct saved_runs {
    const struct targets *targets;
    struct saved_run *runs;
    size_t count, capacity;
    struct saved_source *sources; /* one for each target, by its address */
    bool shares_counter;
};

void saved_runs_list(struct saved_runs *saved, const struct targets *targets);
void saved_runs_free(struct saved_runs *saved);
/* If the word is the pid of a live process, its run will have that process's stacks. */
void saved_runs_want_stacks(struct saved_runs *saved, const char *word);
/* Also notes that the event's run is wanted. */
struct event_place saved_runs_place(struct saved_runs *saved, struct target *source,
                                    const struct event *event);
/* After the events: resolves the stacks, and describes each run and the archive as a whole. */
void saved_runs_write(const struct saved_runs *saved, struct archive_writer *writer,
                      const struct binary_search *search);

#endif
