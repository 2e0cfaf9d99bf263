#include "tool/targets/merge.h"
#include "lib/format/clock.h"

#include <poll.h>
#include <stdlib.h>

enum {
    PAUSE_MAX_MS = 32,
    /* A record gets its time before it can be seen; this allows for a writer that is preempted. */
    LATENESS_NS = 20 * 1000 * 1000,
    /* Whatever the clocks say, so that a busy input cannot starve a quiet one. */
    EVENTS_BETWEEN_ASKING = 16384,
};

struct merge_input {
    struct target *target;
    struct merge_group *group; /* NULL if its counter is its own */
    size_t place;              /* among the targets, which settles a tie */
    struct event event;
};

struct merge_group {
    struct merge_group *next;
    uint64_t counter_id;
    struct pointer_list ready; /* a heap by counter */
};

static bool by_time(const void *left, const void *right)
{
    const struct merge_input *a = left, *b = right;
    return a->event.entry.ns != b->event.entry.ns ? a->event.entry.ns < b->event.entry.ns
                                                  : a->place < b->place;
}

static bool by_counter(const void *left, const void *right)
{
    const struct merge_input *a = left, *b = right;
    return a->event.counter != b->event.counter ? a->event.counter < b->event.counter
                                                : a->place < b->place;
}

/* A notice with no counter goes by its time. */
static bool goes_by_counter(const struct merge_input *input)
{
    return input->group && input->event.counter;
}

/* The caller keeps the first of the input's group out of `merge->ready` meanwhile. */
static void fetch(struct merge *merge, struct merge_input *input)
{
    enum next next = input->target->kind->next(input->target, &input->event);
    input->target->is_read = next == NEXT_END;
    if (next == NEXT_IDLE)
        pointer_list_add(&merge->quiet, input);
    else if (next == NEXT_EVENT && goes_by_counter(input))
        heap_push(&input->group->ready, input, by_counter);
    else if (next == NEXT_EVENT)
        heap_push(&merge->ready, input, by_time);
}

static void offer_group(struct merge *merge, const struct merge_group *group)
{
    if (group->ready.count)
        heap_push(&merge->ready, group->ready.items[0], by_time);
}

static void withdraw_groups(struct merge *merge)
{
    size_t count = merge->ready.count;
    merge->ready.count = 0;
    for (size_t i = 0; i < count; i++)
        if (!goes_by_counter(merge->ready.items[i]))
            heap_push(&merge->ready, merge->ready.items[i], by_time);
}

static void ask_quiet_inputs(struct merge *merge)
{
    merge->horizon_ns = wake_wall_ns() - LATENESS_NS;
    for (uint32_t kind = WAKE_COUNTER_MONOTONIC; kind <= WAKE_COUNTER_CYCLES; kind++)
        merge->horizon_counters[kind] = wake_counter_fenced(kind);
    merge->given_since_asking = 0;
    withdraw_groups(merge);
    size_t asked = merge->quiet.count;
    merge->quiet.count = 0;
    for (size_t i = 0; i < asked; i++)
        fetch(merge, merge->quiet.items[i]);
    for (const struct merge_group *group = merge->groups; group; group = group->next)
        offer_group(merge, group);
}

static void advance_given(struct merge *merge)
{
    struct merge_input *input = merge->given;
    merge->given = NULL;
    heap_pop(&merge->ready, by_time);
    if (goes_by_counter(input)) {
        heap_pop(&input->group->ready, by_counter);
        fetch(merge, input);
        offer_group(merge, input->group);
    } else if (input->group) {
        /* Its next event may come before the first of its group. */
        pointer_list_add(&merge->quiet, input);
        ask_quiet_inputs(merge);
    } else {
        fetch(merge, input);
    }
}

/* What caused such an event may have been recorded since the quiet inputs were asked. */
static bool is_past_counter_horizon(const struct merge *merge, const struct merge_input *input)
{
    for (uint32_t kind = WAKE_COUNTER_MONOTONIC; kind <= WAKE_COUNTER_CYCLES; kind++)
        if (input->group && input->group->counter_id == merge->local_counter_ids[kind])
            return input->event.counter > merge->horizon_counters[kind];
    return false;
}

static bool must_ask(const struct merge *merge)
{
    const struct merge_input *top = merge->ready.count ? merge->ready.items[0] : NULL;
    return merge->quiet.count && (!top || top->event.entry.ns > merge->horizon_ns ||
                                  merge->given_since_asking >= EVENTS_BETWEEN_ASKING ||
                                  is_past_counter_horizon(merge, top));
}

/* An event from further ahead has a clock that is ahead of ours, and the wait might never end. */
static bool must_wait(const struct merge *merge)
{
    const struct merge_input *top = merge->ready.items[0];
    uint64_t ns = top->event.entry.ns;
    return merge->quiet.count && ns > merge->horizon_ns &&
           ns <= merge->horizon_ns + UINT64_C(4) * LATENESS_NS;
}

static enum next next_of_many(struct merge *merge, struct event *event)
{
    if (merge->given)
        advance_given(merge);
    if (must_ask(merge))
        ask_quiet_inputs(merge);
    if (!merge->ready.count || must_wait(merge))
        return merge->quiet.count ? NEXT_IDLE : NEXT_END;
    merge->given = merge->ready.items[0];
    merge->given_since_asking++;
    merge->source = merge->given->target;
    *event = merge->given->event;
    return NEXT_EVENT;
}

static enum next next_of_one(struct merge *merge, struct event *event)
{
    enum next next = merge->source->kind->next(merge->source, event);
    if (next == NEXT_END) {
        merge->source->is_read = true;
        merge->is_alone = false;
        merge->quiet.count = 0;
    }
    return next;
}

enum next merge_next(struct merge *merge, struct event *event)
{
    if (merge->pause_ms)
        poll(NULL, 0, (int)merge->pause_ms);
    enum next next = merge->is_alone ? next_of_one(merge, event) : next_of_many(merge, event);
    if (next != NEXT_IDLE)
        merge->pause_ms = 0;
    else if (merge->pause_ms < PAUSE_MAX_MS)
        merge->pause_ms = merge->pause_ms ? 2 * merge->pause_ms : 1;
    return next;
}

void merge_rest(struct merge *merge)
{
    merge->pause_ms = PAUSE_MAX_MS;
}

static struct merge_group *group_of(struct merge *merge, uint64_t counter_id)
{
    for (struct merge_group *group = merge->groups; group; group = group->next)
        if (group->counter_id == counter_id)
            return group;
    struct merge_group *group = must_allocate(1, sizeof *group);
    *group = (struct merge_group){.next = merge->groups, .counter_id = counter_id};
    return merge->groups = group;
}

static void find_local_counters(struct merge *merge)
{
    uint8_t boot_id[WAKE_BOOT_ID_SIZE] = {0};
    wake_boot_id(boot_id);
    for (uint32_t kind = WAKE_COUNTER_MONOTONIC; kind <= WAKE_COUNTER_CYCLES; kind++)
        merge->local_counter_ids[kind] = counter_id_of(boot_id, kind);
}

enum status merge_add(struct merge *merge, struct target *target, const struct reading *reading)
{
    if (!target->kind->start)
        return report(STATUS_REFUSED,
                      "%s is %s, which holds no records; `wakelog list` shows its sites",
                      target->path, target->kind->noun);
    enum status status = target->kind->start(target, reading);
    if (status != STATUS_DONE)
        return status;
    target->is_read = false;
    merge->is_alone = !merge->inputs.count;
    if (merge->is_alone) {
        merge->source = target;
        find_local_counters(merge);
    }
    struct merge_input *input = must_allocate(1, sizeof *input);
    input->target = target;
    input->group = target->counter_id ? group_of(merge, target->counter_id) : NULL;
    input->place = merge->inputs.count;
    pointer_list_add(&merge->inputs, input);
    pointer_list_add(&merge->quiet, input);
    merge->given_since_asking = EVENTS_BETWEEN_ASKING;
    return STATUS_DONE;
}

enum status merge_start(struct merge *merge, const struct targets *targets,
                        const struct reading *reading)
{
    merge_free(merge);
    merge->targets = targets;
    enum status status = STATUS_DONE;
    for (size_t i = 0; i < targets->count && status == STATUS_DONE; i++)
        status = merge_add(merge, targets->items[i], reading);
    return status;
}

void merge_free(struct merge *merge)
{
    for (struct merge_group *group; (group = merge->groups); free(group)) {
        merge->groups = group->next;
        pointer_list_free(&group->ready);
    }
    for (size_t i = 0; i < merge->inputs.count; i++)
        free(merge->inputs.items[i]);
    pointer_list_free(&merge->inputs);
    pointer_list_free(&merge->ready);
    pointer_list_free(&merge->quiet);
    memset(merge, 0, sizeof *merge);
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
