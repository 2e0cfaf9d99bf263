/* Merges the streams of a batch, with a heap that has the earliest on top. */
#include <stdlib.h>

#include "tool/model/batch.h"

struct run_cursor {
    uint64_t counter; /* of its next event */
    struct wake_record_walk walk;
    const struct run *run;
    uint64_t lost;    /* still to be told, before the record */
    uint64_t last_ns; /* no later than the stream's last record before this one; 0 if unknown */
    const uint64_t
        *payload; /* of the record that the walk has just passed; NULL once it is given */
    uint32_t id, words;
    struct wake_tags tags;
};

static void enter_run(const struct batch *batch, struct run_cursor *cursor, const struct run *run)
{
    cursor->run = run;
    cursor->walk = batch_walk(batch, run);
    cursor->tags = (struct wake_tags){0};
    if (!cursor->last_ns && !cursor->lost)
        cursor->last_ns = run->context.ns;
    cursor->lost += run->lost;
}

static bool enter_next_run(const struct batch *batch, struct run_cursor *cursor)
{
    const struct run *run = cursor->run + 1;
    if (run == batch->runs + batch->run_count || run->stream != cursor->run->stream)
        return false;
    enter_run(batch, cursor, run);
    return true;
}

/* Moves to a site's record, or to a loss at the stream's end. False if there is neither. */
static inline bool seek_event(struct batch_reader *reader, struct run_cursor *cursor)
{
    do {
        for (struct wake_record record; wake_walk_next(&cursor->walk, &record);) {
            if (record.kind == WAKE_RECORD_TORN) {
                report_damage(reader->target, "a record of thread %u has an impossible length",
                              cursor->walk.context.tid);
            } else if (record.id == WAKE_ID_TAGS) {
                cursor->tags = (struct wake_tags){record.words + 1, record.length - 1};
            } else if (record.kind != WAKE_RECORD_CONTEXT && record.kind != WAKE_RECORD_RESERVED) {
                cursor->counter = record.counter;
                cursor->payload = record.words + 1;
                cursor->id = record.id;
                cursor->words = (uint32_t)record.length - 1;
                return true;
            }
        }
    } while (enter_next_run(reader->batch, cursor));
    return cursor->lost != 0;
}

static void sift_down(struct run_cursor *heap, size_t count, size_t at)
{
    for (size_t child = 2 * at + 1; child < count; at = child, child = 2 * at + 1) {
        child += child + 1 < count && heap[child + 1].counter < heap[child].counter;
        if (heap[at].counter <= heap[child].counter)
            return;
        struct run_cursor parent = heap[at];
        heap[at] = heap[child];
        heap[child] = parent;
    }
}

void batch_reader_start(struct batch_reader *reader, const struct batch *batch,
                        const struct site_table *sites, struct target *target)
{
    *reader = (struct batch_reader){batch, sites, target, reader->heap, 0, reader->capacity, 0};
    for (size_t i = 0; i < batch->run_count; i++) {
        if (i && batch->runs[i].stream == batch->runs[i - 1].stream)
            continue;
        struct run_cursor cursor = {.counter = batch->runs[i].context.counter};
        enter_run(batch, &cursor, &batch->runs[i]);
        if (!seek_event(reader, &cursor))
            continue;
        reader->heap = must_grow(reader->heap, &reader->capacity, reader->count + 1, sizeof cursor);
        reader->heap[reader->count++] = cursor;
    }
    for (size_t at = reader->count / 2; at-- > 0;)
        sift_down(reader->heap, reader->count, at);
}

static bool notice_event(const struct batch_reader *reader, const struct notice *notice,
                         struct event *event)
{
    struct site *site =
        notice->kind == EVENT_LIMITED ? site_table_find(reader->sites, notice->site_id) : NULL;
    *event = (struct event){
        .kind = notice->kind,
        .entry = {.site = site ? &site->info : NULL,
                  .ns = notice->ns,
                  .pid = notice->pid,
                  .tid = notice->tid},
        .site = site,
        .host = reader->target->program.host,
        .count = notice->count,
        .from_ns = notice->from_ns,
        .is_later = notice->is_later,
        .text = notice->text,
        .signal = notice->signal,
        .stream = notice->stream,
        .origin = (uint32_t)notice->topic,
        .counter = notice->counter == UINT64_MAX ? 0 : notice->counter,
    };
    return site || notice->kind != EVENT_LIMITED;
}

static enum event_kind kind_of_record(const struct site *site, size_t payload_words)
{
    switch (site->info.kind) {
    case WAKE_KIND_ENTER_:
        return EVENT_ENTER;
    case WAKE_KIND_EXIT_:
        return EVENT_EXIT;
    case WAKE_KIND_SCOPE_:
        return payload_words ? EVENT_EXIT : EVENT_ENTER;
    default:
        return EVENT_LOG;
    }
}

static bool cursor_event(const struct batch_reader *reader, struct run_cursor *cursor,
                         struct event *event)
{
    uint64_t ticks = (cursor->counter - cursor->walk.context.counter) & WAKE_TICKS_MAX;
    /* It names every field, or the compiler would first clear them all, which takes longer. */
    *event = (struct event){
        .kind = EVENT_LOST,
        .stream = cursor->run->stream + 1,
        .origin = cursor->run->stream,
        .ticks = (uint32_t)ticks,
        .entry = {NULL,
                  NULL,
                  0,
                  wake_context_ns(&cursor->walk.context, ticks),
                  cursor->walk.context.pid,
                  cursor->walk.context.tid,
                  {NULL, 0}},
        .site = NULL,
        .host = reader->target->program.host,
        .counter = cursor->counter,
        /*
         * A record that the recorder has moved to another counter has no ticks, and a false scale.
         */
        .scale = ticks ? cursor->walk.context.scale : 0,
        .count = cursor->lost,
        .from_ns = 0,
        .duration_ns = 0,
        .text = NULL,
        .signal = 0,
        .is_later = false,
        .has_duration = false,
    };
    if (cursor->lost) {
        event->from_ns = cursor->last_ns ? cursor->last_ns : reader->target->program.start_ns;
        cursor->lost = 0;
        return true;
    }
    cursor->last_ns = event->entry.ns;
    event->site = site_table_find(reader->sites, cursor->id);
    event->entry.payload = cursor->payload;
    event->entry.words = cursor->words;
    event->entry.tags = cursor->tags;
    cursor->payload = NULL;
    if (!event->site) {
        report_damage(reader->target, "a record of thread %u names site %u, which is not described",
                      cursor->walk.context.tid, cursor->id);
        return false;
    }
    event->entry.site = &event->site->info;
    event->kind = kind_of_record(event->site, event->entry.words);
    return true;
}

bool batch_reader_next(struct batch_reader *reader, struct event *event)
{
    const struct batch *batch = reader->batch;
    if (!batch)
        return false;
    for (bool given = false; !given;) {
        const struct notice *notice =
            reader->next_notice < batch->notice_count ? &batch->notices[reader->next_notice] : NULL;
        if (notice && (!reader->count || notice->counter < reader->heap->counter)) {
            reader->next_notice++;
            given = notice_event(reader, notice, event);
        } else if (reader->count) {
            given = cursor_event(reader, reader->heap, event);
            if (!reader->heap->payload && !seek_event(reader, reader->heap))
                reader->heap[0] = reader->heap[--reader->count];
            if (reader->count > 1)
                sift_down(reader->heap, reader->count, 0);
        } else {
            return false;
        }
    }
    return true;
}

void batch_reader_free(struct batch_reader *reader)
{
    free(reader->heap);
    *reader = (struct batch_reader){0};
}
