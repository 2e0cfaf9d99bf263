/*
 * A recorder's folder, in which each new trace of its programs gets a second name. So it finds them
 * all, however soon they end or are pruned. The recorder keeps the folder locked.
 */
#ifndef WAKE_OS_ANNOUNCE_H
#define WAKE_OS_ANNOUNCE_H

#include <stdbool.h>
#include <stdint.h>

#include "lib/os/new_file.h"

#define WAKE_ANNOUNCE_PREFIX "recorder-"
/* While the recorder keeps touching a file of this name, ended traces are piling up. */
#define WAKE_ANNOUNCE_BUSY "busy"
/* Followed by the pid of a process that could make no trace. */
#define WAKE_ANNOUNCE_MISSED "missed-"

/*
 * `file` has been published. The folder is `path`, or if that is empty the one beside the file
 * whose name ends in the letters of `name`. Waits while the recorder is busy. False if there is
 * none.
 */
bool wake_announce_trace(const struct wake_new_file *file, const char *path, uint64_t name);
void wake_announce_failure(const char *path, uint32_t pid);

#endif
