/* The process that is recorded, and how it ends. */
#ifndef WAKE_TOOL_RECORDER_RECORDED_PROCESS_H
#define WAKE_TOOL_RECORDER_RECORDED_PROCESS_H

#include <stdbool.h>
#include <sys/types.h>

enum { EXIT_RECORDER_FAILED = 125, EXIT_CANNOT_RUN = 126, EXIT_NOT_FOUND = 127 };

enum { INHERITED_MAX = 64 };

struct recorded_process {
    pid_t pid;
    int pidfd; /* of one that is no child, where the kernel gives it; else -1 */
    bool is_child, ended;
    bool has_descendants; /* only known for a child */
    bool has_status;
    /* The recorder's children from before, as the `cat` of `2> >(cat)`. They wait for its end. */
    pid_t inherited[INHERITED_MAX];
    size_t inherited_count;
    int status; /* as from wait */
};

/* Runs `words`. Returns 0, or the exit status for a failure that it has reported. */
int recorded_process_start(struct recorded_process *process, char *const *words);
/* Takes a process that runs already; with a `pid` of 0, none. */
void recorded_process_watch(struct recorded_process *process, pid_t pid);
/* Looks whether it has ended. Never blocks. */
void recorded_process_poll(struct recorded_process *process);

/* The signal that ended it, or 0. */
int recorded_process_signal(const struct recorded_process *process);
/* As a shell would give it; 0 if it is not known. */
int recorded_process_exit_status(const struct recorded_process *process);

#endif
