/* The last records of a stream, with the notices among and after them, in bounded memory. */
#ifndef WAKE_TOOL_COMMANDS_SHOW_TAIL_H
#define WAKE_TOOL_COMMANDS_SHOW_TAIL_H

#include "tool/model/held_event.h"

/* Set `wanted`, and leave the rest zero. */
struct tail {
    uint64_t wanted, seen; /* records */
    struct held_event *first, *last;
    size_t size;
    bool overflowed; /* they were too large to hold, so it only counts */
};

#define SCOPED_TAIL __attribute__((cleanup(tail_free))) struct tail

void tail_add(struct tail *tail, const struct event *event, struct target *source, uint64_t place);
void tail_free(struct tail *tail);

#endif
