#include "tool/model/calls.h"

#include "tool/base/allocate.h"

void call_stack_enter(struct call_stack *stack, const struct event *enter)
{
    stack->calls =
        must_grow(stack->calls, &stack->capacity, stack->depth + 1, sizeof *stack->calls);
    stack->calls[stack->depth++] = (struct call){&enter->site->info, enter->entry.ns};
}

static bool belongs_to(const struct event *record, const struct call *call)
{
    const struct wake_site_info *site = &record->site->info;
    if (record->kind == EVENT_EXIT &&
        (site->kind == WAKE_KIND_SCOPE_ || call->site->kind == WAKE_KIND_SCOPE_))
        return wake_site_equal(site, call->site);
    return strcmp(site->func, call->site->func) == 0 && strcmp(site->file, call->site->file) == 0;
}

/*
 * A record from a function that is further out proves that the calls inside it have ended. A
 * function without markers could be anywhere, but for main.
 */
struct standing call_stack_locate(const struct call_stack *stack, const struct event *record)
{
    for (size_t depth = stack->depth; depth > 0; depth--)
        if (belongs_to(record, &stack->calls[depth - 1]))
            return (struct standing){depth, record->kind == EVENT_EXIT};
    bool is_outermost = record->kind == EVENT_LOG && strcmp(record->site->info.func, "main") == 0;
    return (struct standing){.depth = is_outermost ? 0 : stack->depth};
}
