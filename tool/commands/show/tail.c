#include "tool/commands/show/tail.h"

#include <stdlib.h>

enum { TAIL_SIZE_MAX = 16 << 20 };

static struct held_event *hold(const struct event *event, struct target *source)
{
    bool has_text = (event->kind == EVENT_CONTROL || event->kind == EVENT_END) && event->text;
    size_t bytes = event_is_record(event) ? event->entry.words * sizeof(uint64_t) : 0;
    if (has_text)
        bytes = strlen(event->text) + 1;
    struct held_event *held = must_allocate(1, sizeof *held + bytes);
    held->source = source;
    held->size = sizeof *held + bytes;
    held->event = *event;
    if (has_text)
        held->event.text = memcpy(held->contents, event->text, bytes);
    else if (bytes)
        held->event.entry.payload = memcpy(held->contents, event->entry.payload, bytes);
    return held;
}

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

    struct held_event *held = hold(event, source);
    held->place = place;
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
