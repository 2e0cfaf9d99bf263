#include "tool/commands/postmortem/threads.h"

#include <search.h>
#include <stdlib.h>

#include "tool/sources/core/core.h"

static int compare(uint64_t a, uint64_t b)
{
    return (a > b) - (a < b);
}

static int by_thread(const void *left, const void *right)
{
    const struct thread_info *a = left;
    const struct thread_info *b = right;
    return a->pid != b->pid ? compare(a->pid, b->pid) : compare(a->tid, b->tid);
}

static struct thread_info *thread_info_of(struct postmortem *postmortem, uint32_t pid, uint32_t tid)
{
    struct thread_info key;
    key.pid = pid;
    key.tid = tid;
    struct thread_info **found = tfind(&key, &postmortem->by_thread, by_thread);
    if (found)
        return *found;
    struct thread_info *info = must_allocate(1, sizeof *info);
    info->pid = pid;
    info->tid = tid;
    if (!tsearch(info, &postmortem->by_thread, by_thread))
        exit((int)report(STATUS_REFUSED, "out of memory"));
    postmortem->threads = must_grow(postmortem->threads, &postmortem->capacity,
                                    postmortem->count + 1, sizeof(struct thread_info *));
    postmortem->threads[postmortem->count++] = info;
    return info;
}

static void keep_record(struct postmortem *postmortem, const struct event *event)
{
    struct thread_info *info = thread_info_of(postmortem, event->entry.pid, event->entry.tid);
    uint64_t number = info->record_count++;
    postmortem->records++;
    info->last_ns = event->entry.ns;
    if (postmortem->keep == 0)
        return;
    size_t place = number % postmortem->keep;
    info->ring = must_grow(info->ring, &info->ring_capacity, place + 1, sizeof *info->ring);
    struct kept_record *kept = &info->ring[place];
    kept->payload =
        must_grow(kept->payload, &kept->capacity, event->entry.words, sizeof *kept->payload);
    if (event->entry.words)
        memcpy(kept->payload, event->entry.payload, event->entry.words * sizeof *kept->payload);
    kept->event = *event;
    kept->event.entry.payload = kept->payload;
}

static enum status read_events(struct postmortem *postmortem)
{
    struct target *target = postmortem->target;
    struct event event;
    enum status status = target->kind->start(target, &(struct reading){0});
    while (status == STATUS_DONE && target->kind->next(target, &event) == NEXT_EVENT) {
        if (event_is_record(&event)) {
            keep_record(postmortem, &event);
        } else if (event.kind == EVENT_LOST) {
            postmortem->lost += event.count;
        } else if (event.kind == EVENT_END && event.text) {
            free(postmortem->ending);
            postmortem->ending = must_copy(event.text);
        }
    }
    return status;
}

static void caught_free(struct caught *caught)
{
    snapshot_free(&caught->snapshot);
    free(caught->body);
}

static void keep_crash(void *context, const void *body, size_t size)
{
    struct postmortem *postmortem = context;
    struct caught caught = {.body = memcpy(must_allocate(1, size), body, size)};
    if (snapshot_read_crash(&caught.snapshot, caught.body, size,
                            postmortem->target->program.executable)) {
        struct thread_info *info =
            thread_info_of(postmortem, caught.snapshot.pid, caught.snapshot.threads->tid);
        struct caught *kept = caught.snapshot.handled ? &info->handled : &info->fatal;
        if (caught.snapshot.ns >= kept->snapshot.ns) {
            struct caught older = *kept;
            *kept = caught;
            caught = older;
        }
    } else {
        report_damage(postmortem->target, "the description of a crash is malformed");
    }
    caught_free(&caught);
}

static void add_core_threads(struct postmortem *postmortem)
{
    const struct process_snapshot *snapshot = &postmortem->dump->snapshot;
    for (size_t i = 0; i < snapshot->thread_count; i++) {
        struct thread_info *info =
            thread_info_of(postmortem, postmortem->target->program.pid, snapshot->threads[i].tid);
        info->in_core = &snapshot->threads[i];
        info->took_signal |= i == 0 && snapshot->fault.signal;
    }
}

/* Whether a signal that the program's handler took may have led to the end, and so is shown. */
static bool handled_signal_matters(const struct program *program, const struct thread_info *info)
{
    const uint64_t soon_ns = 10 * UINT64_C(1000000000);
    const struct process_snapshot *handled = &info->handled.snapshot;
    const struct process_snapshot *fatal = &info->fatal.snapshot;
    if (!info->fatal.body)
        return info->last_ns < handled->ns + soon_ns &&
               (program->state != STATE_RUNNING || info->pid != program->pid);
    bool same = handled->fault.signal == fatal->fault.signal &&
                handled->fault.address == fatal->fault.address;
    return !same && fatal->ns - handled->ns < soon_ns;
}

static void forget_recoveries(struct postmortem *postmortem)
{
    for (size_t i = 0; i < postmortem->count; i++) {
        struct thread_info *info = postmortem->threads[i];
        if (!handled_signal_matters(&postmortem->target->program, info)) {
            caught_free(&info->handled);
            info->handled = (struct caught){0};
        }
    }
}

static int by_interest(const void *left, const void *right)
{
    const struct thread_info *a = *(struct thread_info *const *)left;
    const struct thread_info *b = *(struct thread_info *const *)right;
    const int orders[] = {
        compare(b->took_signal, a->took_signal),
        compare(b->fatal.snapshot.ns, a->fatal.snapshot.ns),
        compare(b->handled.snapshot.ns, a->handled.snapshot.ns),
        compare(b->in_core != NULL, a->in_core != NULL),
        compare(b->last_ns, a->last_ns),
    };
    for (size_t i = 0; i < sizeof orders / sizeof *orders; i++)
        if (orders[i])
            return orders[i];
    return by_thread(a, b);
}

enum status postmortem_gather(struct postmortem *postmortem, struct target *target, size_t keep)
{
    *postmortem = (struct postmortem){.target = target, .keep = keep, .has_trace = true};
    if (target->kind == &core_kind) {
        postmortem->dump = core_dump(target);
        postmortem->has_trace = core_has_trace(target);
        add_core_threads(postmortem);
    }
    enum status status = postmortem->has_trace ? read_events(postmortem) : STATUS_DONE;
    if (target->kind->crashes)
        target->kind->crashes(target, keep_crash, postmortem);
    forget_recoveries(postmortem);
    if (postmortem->count)
        qsort(postmortem->threads, postmortem->count, sizeof(struct thread_info *), by_interest);
    return status;
}

static void thread_info_free(void *element)
{
    struct thread_info *info = element;
    for (size_t i = 0; i < info->ring_capacity; i++)
        free(info->ring[i].payload);
    free(info->ring);
    caught_free(&info->fatal);
    caught_free(&info->handled);
    free(info);
}

void postmortem_free(struct postmortem *postmortem)
{
    tdestroy(postmortem->by_thread, thread_info_free);
    free(postmortem->threads);
    free(postmortem->ending);
}
