/* Tells `wakelog record` of a new trace. `path` is the value of its variable, or NULL or empty. */
#ifndef WAKE_RUNTIME_START_TELL_RECORDER_H
#define WAKE_RUNTIME_START_TELL_RECORDER_H

#include "lib/format/image.h"
#include "lib/os/new_file.h"

/* `file` has been published. */
void wake_tell_recorder(struct wake_image *image, const struct wake_new_file *file,
                        const char *path);
/* This process has no trace that a recorder could find. */
void wake_tell_recorder_of_failure(const char *path);

#endif
