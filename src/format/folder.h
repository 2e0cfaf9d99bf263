/* The folder of traces, which programs and the command must find in the same way. */
#ifndef WAKE_FORMAT_FOLDER_H
#define WAKE_FORMAT_FOLDER_H

#include <limits.h>
#include <stdbool.h>

/*
 * Opens WAKELOG_DIR, or the user's default folder, and returns a descriptor or a negative errno.
 * `path` gets its absolute path in either case. Does not allocate.
 */
int wake_folder_open(char path[PATH_MAX], bool create);

/* Whether any process still maps the trace behind `fd`: its creator's flock lasts that long. */
bool wake_trace_is_running(int fd);

#endif
