/* Copies of events that outlast their target's next one, and a queue that restores their order. */
#ifndef WAKE_TOOL_MODEL_HELD_EVENT_H
#define WAKE_TOOL_MODEL_HELD_EVENT_H

#include "tool/base/heap.h"
#include "tool/model/target.h"

/* One block from malloc. */
struct held_event {
    struct held_event *next; /* for its holder */
    struct target *source;
    size_t size;
    uint64_t place; /* in the stream */
    struct event event;
    uint64_t contents[]; /* what the event points to */
};

struct held_event *event_hold(const struct event *event, struct target *source, uint64_t place);

/* All zero is an empty one. */
struct event_queue {
    struct pointer_list heap;
    size_t size;
};

/* The queue owns it from now on. */
void event_queue_add(struct event_queue *queue, struct held_event *held);
/* The first by place, or NULL. Unless `all` are due, a small queue waits for earlier ones. */
struct held_event *event_queue_take(struct event_queue *queue, bool all);
void event_queue_free(struct event_queue *queue);

#endif
