#include "tool/commands/postmortem/order.h"

#include "tool/base/tree.h"

int by_thread_id(const void *left, const void *right)
{
    const struct thread_info *a = left;
    const struct thread_info *b = right;
    return a->pid != b->pid ? compare_numbers(a->pid, b->pid) : compare_numbers(a->tid, b->tid);
}

static void link_holders(struct postmortem *postmortem)
{
    for (size_t i = 0; i < postmortem->count; i++) {
        struct thread_info *info = postmortem->threads[i];
        struct thread_info key = {.pid = info->pid, .tid = info->state->wait.holder};
        if (info->state->wait.mutex)
            info->holder = tree_find(&postmortem->by_thread, &key, by_thread_id);
        if (info->holder)
            info->holder->is_holder = true;
    }
}

/* A wait with a time limit will end, so it is no part of a deadlock. */
static struct thread_info *blocker_of(const struct thread_info *info)
{
    return info && !info->state->wait.is_timed ? info->holder : NULL;
}

/* Two walkers of different speeds meet inside a cycle, if the waits lead to one. */
static void mark_deadlock(struct thread_info *from)
{
    struct thread_info *slow = from;
    struct thread_info *fast = from;
    do {
        slow = blocker_of(slow);
        fast = blocker_of(blocker_of(fast));
    } while (fast && fast != slow && !fast->is_deadlocked);
    if (!fast || fast->is_deadlocked)
        return;
    struct thread_info *lowest = fast;
    for (; !fast->is_deadlocked; fast = fast->holder) {
        fast->is_deadlocked = true;
        lowest = fast->tid < lowest->tid ? fast : lowest;
    }
    lowest->starts_cycle = true;
}

static int first_difference(const int *orders, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (orders[i])
            return orders[i];
    return 0;
}

/* Equal for threads that may share one copy of their stack. */
static int compare_likeness(const struct thread_info *a, const struct thread_info *b)
{
    bool a_is_apart = !a->state->stack || thread_took_signal(a->state) || a->is_holder;
    bool b_is_apart = !b->state->stack || thread_took_signal(b->state) || b->is_holder;
    const int orders[] = {
        compare_numbers(a_is_apart, b_is_apart),
        a_is_apart ? by_thread_id(a, b) : compare_numbers(a->pid, b->pid),
        compare_numbers((uintptr_t)a->state->stack, (uintptr_t)b->state->stack),
        compare_numbers(a->state->wait.mutex, b->state->wait.mutex),
    };
    return first_difference(orders, sizeof orders / sizeof *orders);
}

static int by_last_record(const struct thread_info *a, const struct thread_info *b)
{
    return a->last_ns != b->last_ns ? compare_numbers(b->last_ns, a->last_ns) : by_thread_id(a, b);
}

static int by_likeness(const void *left, const void *right)
{
    const struct thread_info *a = *(struct thread_info *const *)left;
    const struct thread_info *b = *(struct thread_info *const *)right;
    int order = compare_likeness(a, b);
    return order ? order : by_last_record(a, b);
}

static void group_alike(struct postmortem *postmortem)
{
    struct thread_info **threads = postmortem->threads;
    qsort(threads, postmortem->count, sizeof(struct thread_info *), by_likeness);
    for (size_t first = 0, end = 0; first < postmortem->count; first = end) {
        while (end < postmortem->count && compare_likeness(threads[first], threads[end]) == 0)
            end++;
        for (size_t i = first; i < end; i++) {
            threads[i]->first_alike = threads[first];
            threads[i]->alike_count = end - first;
        }
    }
}

static bool ended_the_core(const struct thread_state *state)
{
    return state->in_core && state->fatal.fault.signal;
}

static int by_interest(const void *left, const void *right)
{
    const struct thread_info *a = *(struct thread_info *const *)left;
    const struct thread_info *b = *(struct thread_info *const *)right;
    const int orders[] = {
        compare_numbers(ended_the_core(b->state), ended_the_core(a->state)),
        compare_numbers(b->state->fatal.ns, a->state->fatal.ns),
        compare_numbers(b->state->handled.ns, a->state->handled.ns),
        compare_numbers(b->is_deadlocked, a->is_deadlocked),
        compare_numbers(b->is_holder, a->is_holder),
        compare_numbers(b->state->in_core, a->state->in_core),
        compare_numbers(a->alike_count, b->alike_count),
        by_last_record(a->first_alike, b->first_alike),
        by_last_record(a, b),
    };
    return first_difference(orders, sizeof orders / sizeof *orders);
}

void order_threads(struct postmortem *postmortem)
{
    if (postmortem->count == 0)
        return;
    link_holders(postmortem);
    for (size_t i = 0; i < postmortem->count; i++)
        mark_deadlock(postmortem->threads[i]);
    group_alike(postmortem);
    qsort(postmortem->threads, postmortem->count, sizeof(struct thread_info *), by_interest);
}
