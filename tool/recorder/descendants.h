/*
 * Descendants that know nothing of the recorder: it came later, or their environment was cleared.
 * It watches the program's trace folder, and asks of each new trace who its parent is.
 */
#ifndef WAKE_TOOL_RECORDER_DESCENDANTS_H
#define WAKE_TOOL_RECORDER_DESCENDANTS_H

#include <limits.h>
#include <time.h>

#include "lib/base/buffer.h"
#include "tool/recorder/drain.h"

struct descendants {
    char folder[PATH_MAX];
    int fd;
    struct timespec changed; /* when the folder last did */
    uint64_t settled_ns;     /* until then it may change again and keep that time */
    struct wake_buffer seen; /* names, each between two terminators */
    uint64_t start_ns;
};

/* `neighbour` is the path of anything in the trace folder. */
void descendants_open(struct descendants *descendants, const char *neighbour);
/* Hands the traces of descendants to the drain. Returns whether it found any. */
bool descendants_collect(struct descendants *descendants, struct drain *drain);
void descendants_close(struct descendants *descendants);

#endif
