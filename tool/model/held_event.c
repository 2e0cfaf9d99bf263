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

void event_queue_add(struct event_queue *queue, struct held_event *held)
{
    queue->heap = (struct held_event **)must_grow((void *)queue->heap, &queue->capacity,
                                                  queue->count + 1, sizeof(void *));
    size_t at = queue->count++;
    for (; at && held->place < queue->heap[(at - 1) / 2]->place; at = (at - 1) / 2)
        queue->heap[at] = queue->heap[(at - 1) / 2];
    queue->heap[at] = held;
    queue->size += held->size;
}

struct held_event *event_queue_take(struct event_queue *queue, bool all)
{
    if (!queue->count || (!all && queue->size < QUEUE_WAITING_SIZE))
        return NULL;
    struct held_event **heap = queue->heap, *first = heap[0], *last = heap[--queue->count];
    size_t at = 0;
    for (size_t child = 1; child < queue->count; at = child, child = 2 * at + 1) {
        child += child + 1 < queue->count && heap[child + 1]->place < heap[child]->place;
        if (last->place <= heap[child]->place)
            break;
        heap[at] = heap[child];
    }
    heap[at] = last;
    queue->size -= first->size;
    return first;
}

void event_queue_free(struct event_queue *queue)
{
    for (size_t i = 0; i < queue->count; i++)
        free(queue->heap[i]);
    free((void *)queue->heap);
    *queue = (struct event_queue){0};
}
