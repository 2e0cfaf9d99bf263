#include "tool/commands/show/tail.h"

#include <stdlib.h>

enum { TAIL_SIZE_MAX = 16 << 20 };

static void drop_first(struct tail *tail)
{
    struct held_event *held = tail->first;
    tail->first = held->next;
    tail->size -= held->size;
    free(held);
}

static void drop_leading_notices(struct tail *tail)
{
    while (tail->first && !event_is_record(&tail->first->event))
        drop_first(tail);
}

void tail_add(struct tail *tail, const struct event *event, struct target *source, uint64_t place)
{
    bool is_record = event_is_record(event);
    tail->seen += is_record;
    if (tail->overflowed || !tail->wanted)
        return;

    struct held_event *held = event_hold(event, source, place);
    *(tail->first ? &tail->last->next : &tail->first) = held;
    tail->last = held;
    tail->size += held->size;
    if (is_record && tail->seen > tail->wanted)
        drop_first(tail);
    if (tail->seen >= tail->wanted)
        drop_leading_notices(tail);
    if (tail->size > TAIL_SIZE_MAX) {
        tail_free(tail);
        tail->overflowed = true;
    }
}

void tail_free(struct tail *tail)
{
    while (tail->first)
        drop_first(tail);
}
