#include "tool/model/held_event.h"

#include <stdlib.h>

enum { QUEUE_WAITING_SIZE = 16 << 20 };

struct held_event *event_hold(const struct event *event, struct target *source, uint64_t place)
{
    bool has_text = !event_is_record(event) && event->text;
    size_t bytes = event_is_record(event) ? entry_words(&event->entry) * sizeof(uint64_t) : 0;
    if (has_text)
        bytes = strlen(event->text) + 1;
    struct held_event *held = must_allocate(1, sizeof *held + bytes);
    held->source = source;
    held->size = sizeof *held + bytes;
    held->place = place;
    held->event = *event;
    if (has_text)
        held->event.text = memcpy(held->contents, event->text, bytes);
    else if (bytes)
        entry_keep(&held->event.entry, held->contents);
    return held;
}

static bool is_held_earlier(const void *a, const void *b)
{
    return ((const struct held_event *)a)->place < ((const struct held_event *)b)->place;
}

void event_queue_add(struct event_queue *queue, struct held_event *held)
{
    heap_push(&queue->heap, held, is_held_earlier);
    queue->size += held->size;
}

struct held_event *event_queue_take(struct event_queue *queue, bool all)
{
    if (!queue->heap.count || (!all && queue->size < QUEUE_WAITING_SIZE))
        return NULL;
    struct held_event *first = heap_pop(&queue->heap, is_held_earlier);
    queue->size -= first->size;
    return first;
}

void event_queue_free(struct event_queue *queue)
{
    for (size_t i = 0; i < queue->heap.count; i++)
        free(queue->heap.items[i]);
    pointer_list_free(&queue->heap);
    queue->size = 0;
}
