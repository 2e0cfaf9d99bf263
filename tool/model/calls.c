#include "tool/model/calls.h"

#include <stdlib.h>

#include "tool/base/allocate.h"

enum { FIRST_SLOTS = 8, IDLE_THREADS_KEPT = 256 };

struct innermost_call {
    uint64_t function_hash; /* 0 in a free slot */
    size_t depth;           /* 0 if no call of it is open */
};

static struct innermost_call *find_function(const struct call_stack *stack, uint64_t hash)
{
    for (size_t at = (size_t)(hash >> 1);; at++) {
        struct innermost_call *slot = &stack->innermost[at & (stack->slot_count - 1)];
        if (!slot->function_hash || slot->function_hash == hash)
            return slot;
    }
}

static void add_slots(struct call_stack *stack)
{
    struct innermost_call *old = stack->innermost;
    size_t old_count = stack->slot_count;
    stack->slot_count = old_count ? 2 * old_count : FIRST_SLOTS;
    stack->innermost = must_allocate(stack->slot_count, sizeof *old);
    for (size_t i = 0; i < old_count; i++)
        if (old[i].function_hash)
            *find_function(stack, old[i].function_hash) = old[i];
    free(old);
}

static struct call *push_call(struct call_stack *stack, struct call call)
{
    if (2 * stack->function_count >= stack->slot_count)
        add_slots(stack);
    struct innermost_call *slot = find_function(stack, call.function_hash);
    stack->function_count += !slot->function_hash;
    call.outer_depth = slot->depth;
    *slot = (struct innermost_call){call.function_hash, ++stack->depth};
    stack->calls = must_grow(stack->calls, &stack->capacity, stack->depth, sizeof call);
    stack->calls[stack->depth - 1] = call;
    return &stack->calls[stack->depth - 1];
}

struct call *call_stack_enter(struct call_stack *stack, const struct event *enter)
{
    return push_call(stack, (struct call){.site = &enter->site->info,
                                          .start = event_moment(enter),
                                          .function_hash = site_text(enter->site)->function_hash});
}

void call_stack_unwind(struct call_stack *stack, size_t depth)
{
    while (stack->depth > depth) {
        const struct call *call = &stack->calls[--stack->depth];
        find_function(stack, call->function_hash)->depth = call->outer_depth;
    }
}

void call_stack_free(struct call_stack *stack)
{
    free(stack->calls);
    free(stack->innermost);
    *stack = (struct call_stack){0};
}

/* The call is one of the record's own function. */
static bool belongs_to(const struct event *record, const struct call *call)
{
    const struct wake_site_info *site = &record->site->info;
    bool is_scope = site->kind == WAKE_KIND_SCOPE_ || call->site->kind == WAKE_KIND_SCOPE_;
    return record->kind != EVENT_EXIT || !is_scope || site == call->site ||
           wake_site_equal(site, call->site);
}

/*
 * A record from a function that is further out proves that the calls inside it have ended. A
 * function without markers could be anywhere, but for main.
 */
struct standing call_stack_locate(const struct call_stack *stack, const struct event *record)
{
    if (!stack->depth)
        return (struct standing){0};
    size_t depth = find_function(stack, site_text(record->site)->function_hash)->depth;
    for (; depth; depth = stack->calls[depth - 1].outer_depth)
        if (belongs_to(record, &stack->calls[depth - 1]))
            return (struct standing){depth, record->kind == EVENT_EXIT};
    bool is_outermost = record->kind == EVENT_LOG && strcmp(record->site->info.func, "main") == 0;
    return (struct standing){.depth = is_outermost ? 0 : stack->depth};
}

struct calling_thread {
    struct thread_key key;
    struct call_stack stack;
};

static void forget_calls(void *calls, void *entry)
{
    struct calling_thread *thread = entry;
    call_stack_free(&thread->stack);
    thread_table_remove(&((struct open_calls *)calls)->threads, &thread->key);
}

static void drop_outer_half(struct call_stack *stack)
{
    size_t depth = stack->depth;
    call_stack_unwind(stack, 0);
    for (size_t i = depth / 2; i < depth; i++)
        push_call(stack, stack->calls[i]);
}

static struct call_position enter_call(struct call_stack *stack, const struct event *enter)
{
    if (stack->depth == CALL_DEPTH_MAX)
        drop_outer_half(stack);
    call_stack_enter(stack, enter);
    return (struct call_position){.depth = stack->depth - 1};
}

static struct call_position continue_call(struct call_stack *stack, const struct event *record)
{
    struct standing standing = call_stack_locate(stack, record);
    struct call_position position = {.depth = standing.depth - standing.leaves,
                                     .abandoned = stack->depth - standing.depth,
                                     .paired = standing.leaves};
    if (standing.leaves) {
        const struct call *call = &stack->calls[position.depth];
        position.duration_ns = time_between(call->start, event_moment(record));
        position.entry = call->site;
    }
    call_stack_unwind(stack, position.depth);
    return position;
}

static struct call_position position_by_nesting(struct open_calls *calls, const struct event *event)
{
    struct calling_thread *thread = NULL;
    if (event->kind == EVENT_ENTER) {
        thread = thread_table_get(&calls->threads, event, sizeof *thread);
        return enter_call(&thread->stack, event);
    }
    /* Markers may be among what was lost, and would pair wrongly across the gap. */
    if (event_is_record(event))
        thread = thread_table_find(&calls->threads, event);
    else
        thread_table_visit_interrupted(&calls->threads, event, forget_calls, calls);
    if (!thread)
        return (struct call_position){0};
    struct call_position position = continue_call(&thread->stack, event);
    if (!thread->stack.depth && calls->threads.count > IDLE_THREADS_KEPT)
        forget_calls(calls, thread);
    return position;
}

/* The scope of a coroutine may end out of turn, and then says itself how long it lasted. */
struct call_position open_calls_add(struct open_calls *calls, const struct event *event)
{
    struct call_position position = position_by_nesting(calls, event);
    if (event->kind == EVENT_EXIT && event->site->info.kind == WAKE_KIND_SCOPE_ &&
        event->entry.words && event->entry.payload[0]) {
        position.paired = true;
        position.duration_ns = event->entry.payload[0];
        position.entry = &event->site->info;
    }
    return position;
}

void open_calls_free(struct open_calls *calls)
{
    thread_table_visit(&calls->threads, forget_calls, calls);
    thread_table_free(&calls->threads);
}
