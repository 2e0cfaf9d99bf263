/* A folder as a target: the traces and archives in it, at any depth. */
#ifndef WAKE_TOOL_TARGETS_FOLDER_H
#define WAKE_TOOL_TARGETS_FOLDER_H

#include "tool/targets/resolve.h"

/* Visits the regular files under `path`, or that file, by name. False if any was out of reach. */
bool folder_visit(const char *path, bool reports_errors,
                  void (*visit)(void *context, const char *path, const struct stat *file),
                  void *context);

/* Whether that is the kind of a trace or an archive. */
bool target_is_recording(const struct target_kind *kind);
/* Appends the file if it is a trace or an archive. One that cannot be read makes it incomplete. */
void targets_add_if_recording(struct targets *targets, const char *path);
/* Does that for each file of the folder. */
enum status targets_add_files_in(struct targets *targets, const char *folder);

#endif
