#include "tool/collector/trace_places.h"

#include <stdio.h>

#include "tool/base/tree.h"

struct trace_place *trace_places_find(const struct trace_places *places, uint64_t id)
{
    return tree_find(&places->by_id, &id, by_first_number);
}

struct trace_place *trace_places_add(struct trace_places *places, uint64_t id, uint32_t pid,
                                     const char *name)
{
    struct trace_place *place = must_allocate(1, sizeof *place);
    *place = (struct trace_place){.id = id, .pid = pid};
    snprintf(place->name, sizeof place->name, "%s", name);
    places->items = (struct trace_place **)must_grow((void *)places->items, &places->capacity,
                                                     places->count + 1, sizeof(void *));
    places->items[places->count++] = place;
    return tree_add(&places->by_id, place, by_first_number);
}

void place_finish(struct trace_place *place)
{
    tdestroy(place->topics, free);
    place->topics = NULL;
    place->is_done = true;
}

void trace_places_remove(struct trace_places *places, size_t index)
{
    struct trace_place *place = places->items[index];
    tdelete(place, &places->by_id, by_first_number);
    place_finish(place);
    free(place);
    places->items[index] = places->items[--places->count];
}

void trace_places_free(struct trace_places *places)
{
    while (places->count)
        trace_places_remove(places, 0);
    free((void *)places->items);
}

void place_count(struct trace_place *place, uint64_t topic, uint64_t count)
{
    struct topic_count *known = tree_find(&place->topics, &topic, by_first_number);
    if (!known) {
        known = must_allocate(1, sizeof *known);
        known->topic = topic;
        tree_add(&place->topics, known, by_first_number);
    }
    known->stored += count;
    known->to_skip += place->is_open ? 0 : count;
}

void place_count_batch(struct trace_place *place, const struct batch *batch)
{
    uint32_t first = first_stream_of(place);
    for (const struct run *run = batch->runs; run < batch->runs + batch->run_count; run++)
        place_count(place, first + run->stream, run->lost + run->records);
    for (size_t i = 0; i < batch->notice_count; i++)
        place_count(place, notice_topic(&batch->notices[i], first),
                    notice_weight(&batch->notices[i]));
}

/* Returns how many of `count` were stored earlier. */
static uint64_t skip(struct trace_place *place, uint64_t topic, uint64_t count)
{
    struct topic_count *known = tree_find(&place->topics, &topic, by_first_number);
    if (!known)
        return 0;
    uint64_t skipped = count < known->to_skip ? count : known->to_skip;
    known->to_skip -= skipped;
    return skipped;
}

/* The tags that are in force move up, to stand before what is left. */
static void drop_records(struct batch *batch, struct run *run, uint64_t count)
{
    struct wake_record_walk walk = batch_walk(batch, run);
    struct wake_record record, tags = {0};
    run->records -= count;
    while (count && wake_walk_next(&walk, &record)) {
        count -= record.kind == WAKE_RECORD_SITE;
        if (record.kind == WAKE_RECORD_RESERVED && record.id == WAKE_ID_TAGS)
            tags = record;
    }
    size_t end = run->first + run->words;
    run->words = (size_t)(walk.end - walk.next) + tags.length;
    run->first = end - run->words;
    run->context = walk.context;
    if (tags.length)
        memmove(batch->words + run->first, tags.words, tags.length * sizeof *tags.words);
}

static bool trim_run(struct trace_place *place, struct batch *batch, struct run *run)
{
    uint32_t topic = first_stream_of(place) + run->stream;
    run->lost -= skip(place, topic, run->lost);
    uint64_t skipped = skip(place, topic, run->records);
    if (skipped)
        drop_records(batch, run, skipped);
    return !skipped || run->records;
}

static bool trim_notice(struct trace_place *place, struct notice *notice)
{
    uint64_t weight = notice_weight(notice);
    uint64_t skipped = skip(place, notice_topic(notice, first_stream_of(place)), weight);
    notice->count -= notice->count ? skipped : 0;
    return skipped < weight;
}

void place_trim_batch(struct trace_place *place, struct batch *batch)
{
    size_t runs = 0, notices = 0;
    for (size_t i = 0; i < batch->run_count; i++)
        if (trim_run(place, batch, &batch->runs[i]))
            batch->runs[runs++] = batch->runs[i];
    for (size_t i = 0; i < batch->notice_count; i++)
        if (trim_notice(place, &batch->notices[i]))
            batch->notices[notices++] = batch->notices[i];
    batch->run_count = runs;
    batch->notice_count = notices;
}
