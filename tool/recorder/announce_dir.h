/* The folder in which recorded programs leave a link to their traces: see lib/os/announce.h. */
#ifndef WAKE_TOOL_RECORDER_ANNOUNCE_DIR_H
#define WAKE_TOOL_RECORDER_ANNOUNCE_DIR_H

#include <limits.h>

#include "tool/recorder/drain.h"

struct announce_dir {
    char path[PATH_MAX];
    int fd;
    bool is_busy;
};

/* Makes it within the trace folder, so that hard links work. */
enum status announce_dir_open(struct announce_dir *announce_dir);
/*
 * The same in the folder of a running trace. False, with nothing said, unless that is the user's.
 */
bool announce_dir_open_beside(struct announce_dir *announce_dir, const char *folder);
/* As a trace's header holds it. */
uint64_t announce_dir_name(const struct announce_dir *announce_dir);
/*
 * Hands new traces to the drain, as many as that has room for, and returns whether it found any.
 * While the drain is congested, it has programs wait as they start.
 */
bool announce_dir_collect(struct announce_dir *announce_dir, struct drain *drain);
void announce_dir_close(struct announce_dir *announce_dir);

#endif
