/*
 * A trace stops growing before it fills its file system. A sandbox may forbid asking how full that
 * is, so it is asked once, at start. Later the answer is checked by committing a margin of spare
 * pages at the end of the file, and giving them back.
 */
#ifndef WAKE_RUNTIME_STATE_ROOM_H
#define WAKE_RUNTIME_STATE_ROOM_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

#include "lib/format/image.h"

struct wake_room {
    uint64_t margin;         /* what is left to others; 0 if the file system is far from full */
    char *probe;             /* the first of the spare pages, or NULL */
    int64_t expected;        /* for the trace, if nobody else has taken any since the start */
    _Atomic int64_t granted; /* may be taken without another look, */
    _Atomic uint64_t granted_until_ns;
    _Atomic uint64_t taken_of_margin;
    _Atomic uint64_t refused, refused_until_ns; /* this much or more was not there */
};

/* For the image's file, which is still open. */
void wake_room_judge(struct wake_room *room, struct wake_image *image, int fd);
void wake_room_forget(struct wake_room *room, struct wake_image *image);

/* Whether the image may take this much more. Safe in a signal handler. */
bool wake_room_allows(struct wake_room *room, struct wake_image *image, uint64_t bytes);
/* Whether there was ample room at start for the whole pool. */
bool wake_room_is_ample(const struct wake_room *room, const struct wake_image *image);

#endif
