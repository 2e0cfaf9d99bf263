#include "tool/cli/stream/context.h"

#include <stdlib.h>

struct context_thread {
    struct thread_key key;
    struct held_event *first, *last; /* its latest records that were not chosen */
    uint64_t count, after_left;
};

static struct held_event *take_first(struct context_thread *thread)
{
    struct held_event *held = thread->first;
    thread->first = held->next;
    thread->count--;
    return held;
}

static void forget_thread(void *context, void *entry)
{
    struct context_thread *thread = entry;
    while (thread->first)
        free(take_first(thread));
    thread_table_remove(&((struct match_context *)context)->threads, &thread->key);
}

static void hold_for_later(struct context_thread *thread, struct held_event *held, uint64_t most)
{
    *(thread->first ? &thread->last->next : &thread->first) = held;
    thread->last = held;
    if (++thread->count > most)
        free(take_first(thread));
}

void match_context_add(struct match_context *context, const struct event *event,
                       struct target *source, uint64_t place, bool matches)
{
    if (!event_is_record(event)) {
        if (event->kind == EVENT_END)
            thread_table_visit_interrupted(&context->threads, event, forget_thread, context);
        event_queue_add(&context->chosen, event_hold(event, source, place));
        return;
    }
    struct context_thread *thread = thread_table_get(&context->threads, event, sizeof *thread);
    if (matches || thread->after_left) {
        thread->after_left = matches ? context->after : thread->after_left - 1;
        while (thread->first)
            event_queue_add(&context->chosen, take_first(thread));
        event_queue_add(&context->chosen, event_hold(event, source, place));
    } else if (context->before) {
        hold_for_later(thread, event_hold(event, source, place), context->before);
    }
}

void match_context_clear(struct match_context *context)
{
    thread_table_visit(&context->threads, forget_thread, context);
    thread_table_free(&context->threads);
    event_queue_free(&context->chosen);
}
