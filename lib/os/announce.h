/*
 * A recorder's folder, in which each new trace of its programs gets a second name. So it finds them
 * all, however soon they end or are pruned. The recorder keeps the folder locked, and removes each
 * name once it has opened the trace.
 *
 * Ended traces must not pile up there. So a program waits as it starts, while the recorder is busy
 * or many names are left. After a second with no change in the folder it marks the recorder as
 * away, and then nobody waits until the recorder removes that mark.
 */
#ifndef WAKE_OS_ANNOUNCE_H
#define WAKE_OS_ANNOUNCE_H

#include <stdint.h>

#include "lib/os/new_file.h"

#define WAKE_ANNOUNCE_PREFIX "recorder-"
/* Empty files in the folder. The recorder keeps touching the first for as long as it is busy. */
#define WAKE_ANNOUNCE_BUSY "busy"
#define WAKE_ANNOUNCE_AWAY "away"
#define WAKE_ANNOUNCE_MISSED "missed-" /* and the pid of a process that could make no trace */

/* The folder is at `path`. Failing that it is among the traces, and `name` ends its name. */
struct wake_announce_folder {
    const char *path; /* may be NULL */
    uint64_t name;    /* up to seven letters; 0 for none */
};

enum wake_announced { WAKE_ANNOUNCED_TO_NOBODY, WAKE_ANNOUNCED, WAKE_ANNOUNCED_IN_ABSENCE };

/* `file` has been published. */
enum wake_announced wake_announce_trace(const struct wake_new_file *file,
                                        struct wake_announce_folder folder, bool may_wait);
/* Gives the recorder a moment to free room for a trace. False if there is none, or it is away. */
bool wake_announce_pause(const char *path);
/* `traces` is the path of the folder of traces; it may be NULL if `folder` has no name. */
void wake_announce_failure(const char *traces, struct wake_announce_folder folder);

#endif
