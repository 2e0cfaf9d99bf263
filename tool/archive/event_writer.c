#include "tool/archive/event_writer.h"

#include <stdio.h>

#include "tool/base/tree.h"

struct site_id {
    uint64_t address;
    uint32_t id;
};

/* What one stream will add to the batch. */
struct pending_stream {
    uint64_t number;
    struct wake_context first, context;
    uint64_t *words;
    size_t count, capacity;
    size_t tags_at; /* of the record that is in force */
    uint64_t records;
};

void event_writer_open(struct event_writer *writer, struct archive_writer *archive)
{
    *writer = (struct event_writer){.archive = archive};
    writer->source = (struct source_trace){.sites = &writer->sites, .names = &writer->names};
}

static uint32_t id_of_site(struct event_writer *writer, struct site *site)
{
    struct site_id key = {(uintptr_t)site, WAKE_ID_FIRST_SITE + writer->site_count};
    const struct site_id *known = tree_find(&writer->site_ids, &key, by_first_number);
    if (known)
        return known->id;
    tree_add(&writer->site_ids, memcpy(must_allocate(1, sizeof key), &key, sizeof key),
             by_first_number);
    site_table_bind(&writer->sites, key.id, site);
    writer->site_count++;
    return key.id;
}

static void add_run(const void *node, VISIT visit, void *batch_pointer)
{
    const struct pending_stream *stream = *(struct pending_stream *const *)node;
    struct batch *batch = batch_pointer;
    if (visit != postorder && visit != leaf)
        return;
    memcpy(batch_reserve_words(batch, stream->count), stream->words,
           stream->count * sizeof *stream->words);
    *batch_add_run(batch) = (struct run){.stream = (uint32_t)stream->number,
                                         .context = stream->first,
                                         .first = batch->word_count,
                                         .words = stream->count,
                                         .records = stream->records};
    batch->word_count += stream->count;
}

static void free_stream(void *stream)
{
    free(((struct pending_stream *)stream)->words);
    free(stream);
}

static void store_batch(struct event_writer *writer)
{
    twalk_r(writer->streams, add_run, &writer->batch);
    archive_add_batch(writer->archive, &writer->source, &writer->batch);
    batch_clear(&writer->batch);
    tdestroy(writer->streams, free_stream);
    process_names_free(&writer->names);
    writer->streams = writer->recent = NULL;
    writer->words = 0;
}

static void name_process(struct event_writer *writer, const struct event *event, const char *name)
{
    const char *known = process_names_find(&writer->names, event->entry.pid, event->entry.ns);
    if (!known || strncmp(known, name, PROCESS_NAME_SIZE - 1) != 0)
        process_names_add(&writer->names, event->entry.pid, name, event->entry.ns);
}

static struct pending_stream *find_stream(struct event_writer *writer, uint64_t number)
{
    struct pending_stream *stream = tree_find(&writer->streams, &number, by_first_number);
    if (stream)
        return stream;
    stream = must_allocate(1, sizeof *stream);
    stream->number = number;
    writer->words += RUN_COST;
    return tree_add(&writer->streams, stream, by_first_number);
}

static void append(struct event_writer *writer, struct pending_stream *stream, uint32_t id,
                   uint64_t ticks, const void *payload, size_t words)
{
    stream->words =
        must_grow(stream->words, &stream->capacity, stream->count + 1 + words, sizeof(uint64_t));
    stream->words[stream->count] = wake_head(id, 1 + words, ticks);
    if (words)
        memcpy(stream->words + stream->count + 1, payload, words * sizeof(uint64_t));
    stream->count += 1 + words;
    writer->words += 1 + words;
}

static bool has_tags(const struct pending_stream *stream, struct wake_tags tags)
{
    const uint64_t *record = stream->words + stream->tags_at;
    return wake_head_words(*record) == 1 + tags.count &&
           (!tags.count || memcmp(record + 1, tags.words, tags.count * sizeof *record) == 0);
}

/*
 * A record keeps the context that it had, so times and durations come out the same. Where its
 * counter would spoil the order it gets the next one, in a context of its own.
 */
static uint64_t choose_context(const struct event_writer *writer, const struct event *event,
                               bool keeps_counter, bool follows_in_stream,
                               struct wake_context *context)
{
    uint64_t least = writer->last_counter + (follows_in_stream ? 0 : 1);
    *context = (struct wake_context){event->entry.pid, event->entry.tid, writer->last_counter + 1,
                                     event->entry.ns, 0};
    if (!keeps_counter || event->counter < least)
        return 0;
    context->counter = event->counter - event->ticks;
    context->scale = event->scale;
    context->ns -= event->ticks * event->scale >> 32;
    return event->ticks;
}

static void add_record(struct event_writer *writer, const struct event *event,
                       struct event_place place)
{
    bool follows = writer->recent && writer->recent->number == place.stream;
    struct pending_stream *stream = follows ? writer->recent : find_stream(writer, place.stream);
    struct wake_context context;
    uint64_t ticks = choose_context(writer, event, place.keeps_counter, follows, &context);
    bool is_first = !stream->count;
    bool moves = !is_first && memcmp(&context, &stream->context, sizeof context) != 0;
    if (!follows || moves)
        name_process(writer, event, place.program);
    if (is_first)
        stream->first = context;
    if (moves) {
        append(writer, stream, WAKE_ID_CONTEXT, 0, &context, WAKE_CONTEXT_WORDS - 1);
        writer->words += RUN_COST;
    }
    if (is_first || !has_tags(stream, event->entry.tags)) {
        stream->tags_at = stream->count;
        append(writer, stream, WAKE_ID_TAGS, 0, event->entry.tags.words, event->entry.tags.count);
    }
    append(writer, stream, id_of_site(writer, event->site), ticks, event->entry.payload,
           event->entry.words);
    stream->context = context;
    stream->records++;
    writer->recent = stream;
    writer->last_counter = context.counter + ticks;
}

/* A loss has the counter of the record after it, and must come before that. */
static void add_notice(struct event_writer *writer, const struct event *event,
                       struct event_place place)
{
    writer->last_counter++;
    if (place.keeps_counter && event->counter > writer->last_counter)
        writer->last_counter = event->counter - 1;
    struct notice *notice = batch_add_notice(&writer->batch);
    *notice = (struct notice){.kind = event->kind,
                              .counter = writer->last_counter,
                              .ns = event->entry.ns,
                              .from_ns = event->from_ns,
                              .is_later = event->is_later,
                              .count = event->count,
                              .pid = event->entry.pid,
                              .tid = event->entry.tid,
                              .site_id = event->site ? id_of_site(writer, event->site) : 0,
                              .stream = place.stream + 1,
                              .signal = event->signal};
    snprintf(notice->text, sizeof notice->text, "%s", event->text ? event->text : "");
    name_process(writer, event, place.program);
    writer->words += NOTICE_COST;
    writer->recent = NULL;
}

void event_writer_add(struct event_writer *writer, const struct event *event,
                      struct event_place place)
{
    (event_is_record(event) ? add_record : add_notice)(writer, event, place);
    if (writer->words * sizeof(uint64_t) >= archive_batch_size(writer->archive) ||
        writer->names.added >= PROCESS_NAMES_MAX / 8)
        store_batch(writer);
}

void event_writer_close(struct event_writer *writer)
{
    store_batch(writer);
    source_trace_free(&writer->source);
    site_table_free(&writer->sites);
    batch_free(&writer->batch);
    tdestroy(writer->site_ids, free);
}
