/* The folder in which the programs that a recorder started leave a link to their traces. */
#ifndef WAKE_TOOL_RECORDER_ANNOUNCE_DIR_H
#define WAKE_TOOL_RECORDER_ANNOUNCE_DIR_H

#include <limits.h>

#include "tool/recorder/drain.h"

struct announce_dir {
    char path[PATH_MAX];
    int fd;
};

/* Makes it within the trace folder, so that hard links work, and names it in the environment. */
enum status announce_dir_open(struct announce_dir *announce_dir);
/* Hands new traces to the drain, as many as that has room for. Returns whether it found any. */
bool announce_dir_collect(struct announce_dir *announce_dir, struct drain *drain);
void announce_dir_close(struct announce_dir *announce_dir);

#endif
