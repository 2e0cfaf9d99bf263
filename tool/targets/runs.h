/* What the parts of the resolver share. */
#ifndef WAKE_TOOL_TARGETS_RUNS_H
#define WAKE_TOOL_TARGETS_RUNS_H

#include "tool/system/trace_folder.h"
#include "tool/targets/resolve.h"

bool trace_is_named(const struct listed_trace *trace, const char *name);

/* Appends that file alone. */
enum status targets_add_file(struct targets *targets, const char *path);
/* Appends the run's traces, with that of its main process first. */
enum status targets_add_run(struct targets *targets, const struct listed_run *run);
/* Appends the run that the process is part of, or was. */
enum status targets_add_pid(struct targets *targets, uint32_t pid);

#endif
