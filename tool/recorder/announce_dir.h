/* The folder in which the programs that a recorder started leave a link to their traces. */
#ifndef WAKE_TOOL_RECORDER_ANNOUNCE_DIR_H
#define WAKE_TOOL_RECORDER_ANNOUNCE_DIR_H

#include <limits.h>

#include "tool/recorder/drain.h"

struct mailbox {
    char path[PATH_MAX];
    int fd;
};

/* Makes it within the trace folder, so that hard links work, and names it in the environment. */
enum status mailbox_open(struct mailbox *mailbox);
/* Hands new traces to the drain, as many as that has room for. Returns whether it found any. */
bool mailbox_deliver(struct mailbox *mailbox, struct drain *drain);
void mailbox_close(struct mailbox *mailbox);

#endif
