/* -A, -B and -C: the records of the same thread around each match. */
#ifndef WAKE_TOOL_CLI_STREAM_CONTEXT_H
#define WAKE_TOOL_CLI_STREAM_CONTEXT_H

#include "tool/model/held_event.h"
#include "tool/model/thread_table.h"

/* Set `before` and `after`, and leave the rest zero. */
struct match_context {
    uint64_t before, after;
    struct event_queue chosen;
    struct thread_table threads;
};

/* Give it every record that could be shown, and each notice that is. */
void match_context_add(struct match_context *context, const struct event *event,
                       struct target *source, uint64_t place, bool matches);
/* Forgets all events, and can be used again. */
void match_context_clear(struct match_context *context);

#endif
