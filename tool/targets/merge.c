#include "tool/targets/merge.h"

#include <poll.h>
#include <stdlib.h>

#include "tool/base/clock.h"

enum {
    PAUSE_MAX_MS = 32,
    /* A record gets its time before it can be seen; this allows for a writer that is preempted. */
    LATENESS_NS = 20 * 1000 * 1000,
};

struct merge_input {
    struct target *target;
    struct event event;
};

/* Ties go to the target that was named first. */
static bool comes_before(const struct merge_input *a, const struct merge_input *b)
{
    return a->event.entry.ns != b->event.entry.ns ? a->event.entry.ns < b->event.entry.ns : a < b;
}

static void add_ready(struct merge *merge, struct merge_input *input)
{
    size_t at = merge->ready_count++;
    for (; at && comes_before(input, merge->ready[(at - 1) / 2]); at = (at - 1) / 2)
        merge->ready[at] = merge->ready[(at - 1) / 2];
    merge->ready[at] = input;
}

static void replace_top(struct merge *merge, struct merge_input *input)
{
    struct merge_input **heap = merge->ready;
    size_t at = 0;
    for (size_t child = 1; child < merge->ready_count; at = child, child = 2 * at + 1) {
        if (child + 1 < merge->ready_count && comes_before(heap[child + 1], heap[child]))
            child++;
        if (!comes_before(heap[child], input))
            break;
        heap[at] = heap[child];
    }
    heap[at] = input;
}

static enum next fetch(struct merge_input *input)
{
    return input->target->kind->next(input->target, &input->event);
}

static void advance_top(struct merge *merge)
{
    struct merge_input *top = merge->ready[0];
    enum next next = fetch(top);
    if (next == NEXT_IDLE)
        merge->quiet[merge->quiet_count++] = top;
    replace_top(merge, next == NEXT_EVENT ? top : merge->ready[--merge->ready_count]);
}

static void ask_quiet_inputs(struct merge *merge)
{
    size_t asked = merge->quiet_count;
    merge->horizon_ns = wall_clock_ns() - LATENESS_NS;
    merge->quiet_count = 0;
    for (size_t i = 0; i < asked; i++) {
        struct merge_input *input = merge->quiet[i];
        enum next next = fetch(input);
        if (next == NEXT_EVENT)
            add_ready(merge, input);
        else if (next == NEXT_IDLE)
            merge->quiet[merge->quiet_count++] = input;
    }
}

static bool top_is_settled(const struct merge *merge)
{
    return merge->ready_count &&
           (!merge->quiet_count || merge->ready[0]->event.entry.ns <= merge->horizon_ns);
}

/* It comes from a clock that is ahead of ours, so waiting for it might never end. */
static bool top_is_in_the_future(const struct merge *merge)
{
    return merge->ready_count &&
           merge->ready[0]->event.entry.ns > merge->horizon_ns + UINT64_C(4) * LATENESS_NS;
}

static enum next next_of_many(struct merge *merge, struct event *event)
{
    if (merge->top_given)
        advance_top(merge);
    merge->top_given = false;
    if (!top_is_settled(merge)) {
        ask_quiet_inputs(merge);
        if (!top_is_settled(merge) && !top_is_in_the_future(merge))
            return merge->quiet_count ? NEXT_IDLE : NEXT_END;
    }
    merge->top_given = true;
    merge->source = merge->ready[0]->target;
    *event = merge->ready[0]->event;
    return NEXT_EVENT;
}

enum next merge_next(struct merge *merge, struct event *event)
{
    if (merge->pause_ms)
        poll(NULL, 0, (int)merge->pause_ms);
    enum next next =
        merge->alone ? merge->source->kind->next(merge->source, event) : next_of_many(merge, event);
    if (next != NEXT_IDLE)
        merge->pause_ms = 0;
    else if (merge->pause_ms < PAUSE_MAX_MS)
        merge->pause_ms = merge->pause_ms ? 2 * merge->pause_ms : 1;
    return next;
}

enum status merge_start(struct merge *merge, const struct targets *targets,
                        const struct reading *reading)
{
    merge_free(merge);
    merge->targets = targets;
    merge->inputs = must_allocate(targets->count, sizeof *merge->inputs);
    merge->ready = (struct merge_input **)must_allocate(targets->count, sizeof(void *));
    merge->quiet = (struct merge_input **)must_allocate(targets->count, sizeof(void *));
    for (size_t i = 0; i < targets->count; i++) {
        struct target *target = targets->items[i];
        if (!target->kind->start)
            return report(STATUS_REFUSED,
                          "%s is %s, which holds no records; `wakelog list` shows its sites",
                          target->path, target->kind->noun);
        enum status status = target->kind->start(target, reading);
        if (status != STATUS_DONE)
            return status;
        merge->source = merge->inputs[i].target = target;
        merge->quiet[merge->quiet_count++] = &merge->inputs[i];
    }
    merge->alone = targets->count == 1;
    return STATUS_DONE;
}

void merge_free(struct merge *merge)
{
    free(merge->inputs);
    free((void *)merge->ready);
    free((void *)merge->quiet);
    *merge = (struct merge){0};
}

double merge_progress(const struct merge *merge)
{
    double sum = 0;
    unsigned counted = 0;
    for (size_t i = 0; merge->targets && i < merge->targets->count; i++) {
        struct target *target = merge->targets->items[i];
        if (target->kind->progress) {
            sum += target->kind->progress(target);
            counted++;
        }
    }
    return counted ? sum / counted : 0;
}
