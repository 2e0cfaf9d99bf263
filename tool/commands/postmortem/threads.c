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
    const struct witness *a = left;
    const struct witness *b = right;
    return a->pid != b->pid ? compare(a->pid, b->pid) : compare(a->tid, b->tid);
}

static struct witness *witness_of(struct inquest *inquest, uint32_t pid, uint32_t tid)
{
    struct witness key;
    key.pid = pid;
    key.tid = tid;
    struct witness **found = tfind(&key, &inquest->by_thread, by_thread);
    if (found)
        return *found;
    struct witness *witness = must_allocate(1, sizeof *witness);
    witness->pid = pid;
    witness->tid = tid;
    if (!tsearch(witness, &inquest->by_thread, by_thread))
        exit((int)report(STATUS_REFUSED, "out of memory"));
    inquest->witnesses = must_grow(inquest->witnesses, &inquest->capacity, inquest->count + 1,
                                   sizeof(struct witness *));
    inquest->witnesses[inquest->count++] = witness;
    return witness;
}

static void keep_record(struct inquest *inquest, const struct event *event)
{
    struct witness *witness = witness_of(inquest, event->entry.pid, event->entry.tid);
    uint64_t number = witness->record_count++;
    inquest->records++;
    witness->last_ns = event->entry.ns;
    if (inquest->keep == 0)
        return;
    size_t place = number % inquest->keep;
    witness->ring =
        must_grow(witness->ring, &witness->ring_capacity, place + 1, sizeof *witness->ring);
    struct kept_record *kept = &witness->ring[place];
    kept->payload =
        must_grow(kept->payload, &kept->capacity, event->entry.words, sizeof *kept->payload);
    if (event->entry.words)
        memcpy(kept->payload, event->entry.payload, event->entry.words * sizeof *kept->payload);
    kept->event = *event;
    kept->event.entry.payload = kept->payload;
}

static enum status read_events(struct inquest *inquest)
{
    struct target *target = inquest->target;
    struct event event;
    enum status status = target->kind->start(target, &(struct reading){0});
    while (status == STATUS_DONE && target->kind->next(target, &event) == NEXT_EVENT) {
        if (event_is_record(&event)) {
            keep_record(inquest, &event);
        } else if (event.kind == EVENT_LOST) {
            inquest->lost += event.count;
        } else if (event.kind == EVENT_END && event.text) {
            free(inquest->ending);
            inquest->ending = must_copy(event.text);
        }
    }
    return status;
}

static void caught_free(struct caught *caught)
{
    scene_free(&caught->scene);
    free(caught->body);
}

static void keep_crash(void *context, const void *body, size_t size)
{
    struct inquest *inquest = context;
    struct caught caught = {.body = memcpy(must_allocate(1, size), body, size)};
    if (scene_read_crash(&caught.scene, caught.body, size, inquest->target->program.executable)) {
        struct witness *witness = witness_of(inquest, caught.scene.pid, caught.scene.threads->tid);
        struct caught *kept = caught.scene.handled ? &witness->handled : &witness->fatal;
        if (caught.scene.ns >= kept->scene.ns) {
            struct caught older = *kept;
            *kept = caught;
            caught = older;
        }
    } else {
        report_damage(inquest->target, "the description of a crash is malformed");
    }
    caught_free(&caught);
}

static void add_core_threads(struct inquest *inquest)
{
    const struct scene *scene = &inquest->dump->scene;
    for (size_t i = 0; i < scene->thread_count; i++) {
        struct witness *witness =
            witness_of(inquest, inquest->target->program.pid, scene->threads[i].tid);
        witness->in_core = &scene->threads[i];
        witness->took_signal |= i == 0 && scene->fault.signal;
    }
}

/* Whether a signal that the program's handler took may have led to the end, and adds to the story.
 */
static bool handled_signal_matters(const struct program *program, const struct witness *witness)
{
    const uint64_t soon_ns = 10 * UINT64_C(1000000000);
    const struct scene *handled = &witness->handled.scene;
    const struct scene *fatal = &witness->fatal.scene;
    if (!witness->fatal.body)
        return witness->took_signal || (program->state == STATE_DIED && !program->signal);
    bool same = handled->fault.signal == fatal->fault.signal &&
                handled->fault.address == fatal->fault.address;
    return !same && fatal->ns - handled->ns < soon_ns;
}

static void forget_recoveries(struct inquest *inquest)
{
    for (size_t i = 0; i < inquest->count; i++) {
        struct witness *witness = inquest->witnesses[i];
        if (!handled_signal_matters(&inquest->target->program, witness)) {
            caught_free(&witness->handled);
            witness->handled = (struct caught){0};
        }
    }
}

static int by_interest(const void *left, const void *right)
{
    const struct witness *a = *(struct witness *const *)left;
    const struct witness *b = *(struct witness *const *)right;
    const int orders[] = {
        compare(b->took_signal, a->took_signal),
        compare(b->fatal.scene.ns, a->fatal.scene.ns),
        compare(b->handled.scene.ns, a->handled.scene.ns),
        compare(b->in_core != NULL, a->in_core != NULL),
        compare(b->last_ns, a->last_ns),
    };
    for (size_t i = 0; i < sizeof orders / sizeof *orders; i++)
        if (orders[i])
            return orders[i];
    return by_thread(a, b);
}

enum status inquest_hold(struct inquest *inquest, struct target *target, size_t keep)
{
    *inquest = (struct inquest){.target = target, .keep = keep, .has_trace = true};
    if (target->kind == &core_kind) {
        inquest->dump = core_dump(target);
        inquest->has_trace = core_has_trace(target);
        add_core_threads(inquest);
    }
    enum status status = inquest->has_trace ? read_events(inquest) : STATUS_DONE;
    if (target->kind->crashes)
        target->kind->crashes(target, keep_crash, inquest);
    forget_recoveries(inquest);
    if (inquest->count)
        qsort(inquest->witnesses, inquest->count, sizeof(struct witness *), by_interest);
    return status;
}

static void witness_free(void *element)
{
    struct witness *witness = element;
    for (size_t i = 0; i < witness->ring_capacity; i++)
        free(witness->ring[i].payload);
    free(witness->ring);
    caught_free(&witness->fatal);
    caught_free(&witness->handled);
    free(witness);
}

void inquest_free(struct inquest *inquest)
{
    tdestroy(inquest->by_thread, witness_free);
    free(inquest->witnesses);
    free(inquest->ending);
}
