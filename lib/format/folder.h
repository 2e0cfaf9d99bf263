/* The folder of traces, which programs and the command must find in the same way. */
#ifndef WAKE_FORMAT_FOLDER_H
#define WAKE_FORMAT_FOLDER_H

#include <limits.h>
#include <stdbool.h>
#include <stdint.h>

#include "lib/base/buffer.h"

/*
 * Opens WAKELOG_DIR, or the user's default folder, and returns a descriptor or a negative errno.
 * `path` gets its absolute path in either case. Does not allocate.
 */
int wake_folder_open(char path[PATH_MAX], bool create);

/* Appends the name of each entry, with its terminator. `folder` must not have been read yet. */
void wake_folder_list(int folder, struct wake_buffer *names);

/* Appends at least `digits` digits of `value`, in base 10 or 16. */
void wake_name_add_number(struct wake_buffer *name, uint64_t value, unsigned base, unsigned digits);

/* Whether any process still maps the trace behind `fd`: its creator's flock lasts that long. */
bool wake_trace_is_running(int fd);

#endif
