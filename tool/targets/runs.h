/* What the parts of the resolver share. */
#ifndef WAKE_TOOL_TARGETS_RUNS_H
#define WAKE_TOOL_TARGETS_RUNS_H

#include "tool/system/folder_visit.h"
#include "tool/system/trace_folder.h"
#include "tool/targets/unpack.h"

bool trace_is_named(const struct listed_trace *trace, const char *name);

/* Appends what that file holds, as targets_unpack does, unless it is there already. */
enum status targets_add_ranked(struct targets *targets, const char *path, enum kind_rank least);
/* The same for a file that was named. */
enum status targets_add_file(struct targets *targets, const char *path);
/* Appends the run's traces that lie in memory. */
void targets_add_unnamed_parts(struct targets *targets, uint64_t run_id);
/* Appends the run's traces, with that of its main process first. */
enum status targets_add_run(struct targets *targets, const struct listed_run *run);
/*
 * Makes each trace from `first` on one run with its relatives, wherever they are among the items.
 */
void targets_join_runs(const struct targets *targets, size_t first);
/* Appends the run that the process is part of, or was. */
enum status targets_add_pid(struct targets *targets, uint32_t pid);

/* folder.c: a folder as a target is the traces and archives in it, at any depth. */

/*
 * A rotation between listing and opening would hide a file, so a folder that changes is read again.
 */
enum { FOLDER_TRIES = 4 };
uint64_t folder_entry_hash(const char *path, const struct stat *file);
/* The sum of that for all its files. */
uint64_t folder_listing_hash(const char *path);

/* Appends the traces and archives of a file. One that cannot be read makes it incomplete. */
void targets_add_if_recording(struct targets *targets, const char *path);
/* Does that for each file of the folder. If it finds none, it takes cores and kernel logs. */
enum status targets_add_files_in(struct targets *targets, const char *folder);

#endif
