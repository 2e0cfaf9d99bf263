/*
 * A call is known to be slow once it has been open for long enough. Until then its records are
 * held. An outer call began earlier, so the slow ones are always the outermost.
 */
#include "tool/cli/stream/slow_calls.h"

#include <stdlib.h>

#include "tool/model/calls.h"

struct slow_thread {
    struct thread_key key;
    const struct target *source;
    struct call_stack stack; /* a call's mark is the index of its entry in `held` */
    size_t slow_depth;       /* the calls up to this depth are known to be slow */
    struct held_event **held;
    size_t first, count, capacity; /* those before `first` have been chosen */
};

static void choose_slow_calls(struct slow_calls *slow, struct slow_thread *thread,
                              struct moment now)
{
    const struct call_stack *stack = &thread->stack;
    while (thread->slow_depth < stack->depth &&
           time_between(stack->calls[thread->slow_depth].start, now) >= slow->least_ns)
        thread->slow_depth++;
    bool all = thread->slow_depth == stack->depth;
    size_t end = all ? thread->count : stack->calls[thread->slow_depth].mark;
    while (thread->first < end)
        event_queue_add(&slow->chosen, thread->held[thread->first++]);
    if (all)
        thread->first = thread->count = 0;
}

static void end_calls(struct slow_thread *thread, size_t depth)
{
    if (depth == thread->stack.depth)
        return;
    size_t kept = depth < thread->slow_depth ? thread->first : thread->stack.calls[depth].mark;
    while (thread->count > kept)
        free(thread->held[--thread->count]);
    call_stack_unwind(&thread->stack, depth);
    thread->slow_depth = depth < thread->slow_depth ? depth : thread->slow_depth;
}

static void forget_thread(void *slow, void *entry)
{
    struct slow_thread *thread = entry;
    end_calls(thread, 0);
    call_stack_free(&thread->stack);
    free((void *)thread->held);
    thread_table_remove(&((struct slow_calls *)slow)->threads, &thread->key);
}

static void add_record(struct slow_calls *slow, struct slow_thread *thread, struct held_event *held)
{
    const struct event *record = &held->event;
    size_t depth = thread->stack.depth;
    struct standing standing = {depth - (depth == CALL_DEPTH_MAX), false};
    if (record->kind != EVENT_ENTER)
        standing = call_stack_locate(&thread->stack, record);
    end_calls(thread, standing.depth);
    if (record->kind == EVENT_ENTER)
        call_stack_enter(&thread->stack, record)->mark = thread->count;
    if (!thread->stack.depth) {
        free(held);
        return;
    }
    thread->held = (struct held_event **)must_grow((void *)thread->held, &thread->capacity,
                                                   thread->count + 1, sizeof(void *));
    thread->held[thread->count++] = held;
    choose_slow_calls(slow, thread, event_moment(record));
    if (standing.leaves)
        end_calls(thread, thread->stack.depth - 1);
}

struct still_open {
    struct slow_calls *slow;
    struct moment now;
};

static void choose_open_calls(void *state, void *thread)
{
    const struct still_open *open = state;
    choose_slow_calls(open->slow, thread, open->now);
}

void slow_calls_add(struct slow_calls *slow, const struct event *event, struct target *source,
                    uint64_t place)
{
    if (event->kind == EVENT_END)
        thread_table_visit_interrupted(&slow->threads, event, choose_open_calls,
                                       &(struct still_open){slow, event_moment(event)});
    if (!event_is_record(event)) {
        thread_table_visit_interrupted(&slow->threads, event, forget_thread, slow);
        event_queue_add(&slow->chosen, event_hold(event, source, place));
        return;
    }
    struct slow_thread *thread = event->kind == EVENT_ENTER
                                     ? thread_table_get(&slow->threads, event, sizeof *thread)
                                     : thread_table_find(&slow->threads, event);
    if (!thread)
        return;
    thread->source = source;
    add_record(slow, thread, event_hold(event, source, place));
    if (!thread->stack.depth)
        forget_thread(slow, thread);
}

/* Only a trace is up to date: an archive trails its program. */
static void choose_if_running(void *state, void *thread)
{
    const struct target *source = ((struct slow_thread *)thread)->source;
    if (source->program.state == STATE_RUNNING && source->kind->change)
        choose_open_calls(state, thread);
}

void slow_calls_catch_up(struct slow_calls *slow, uint64_t now_ns)
{
    thread_table_visit(&slow->threads, choose_if_running,
                       &(struct still_open){slow, {.ns = now_ns}});
}

void slow_calls_clear(struct slow_calls *slow)
{
    thread_table_visit(&slow->threads, forget_thread, slow);
    thread_table_free(&slow->threads);
    event_queue_free(&slow->chosen);
}
