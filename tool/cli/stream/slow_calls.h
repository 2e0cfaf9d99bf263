/* --slower: the calls that took at least some time, with the records made directly in them. */
#ifndef WAKE_TOOL_CLI_STREAM_SLOW_CALLS_H
#define WAKE_TOOL_CLI_STREAM_SLOW_CALLS_H

#include "tool/model/held_event.h"
#include "tool/model/thread_table.h"

/* Set `least_ns`, and leave the rest zero. */
struct slow_calls {
    uint64_t least_ns;
    struct event_queue chosen; /* notices too */
    struct thread_table threads;
};

void slow_calls_add(struct slow_calls *slow, const struct event *event, struct target *source,
                    uint64_t place);
/* All has been read up to `now_ns`, so a call that hangs in a running program can be chosen. */
void slow_calls_catch_up(struct slow_calls *slow, uint64_t now_ns);
/* Forgets all events, and can be used again. */
void slow_calls_clear(struct slow_calls *slow);

#endif
