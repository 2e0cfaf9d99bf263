/* Copies records out of a chunk that may be changing: the reader's side of lib/format/chunk.h. */
#include <inttypes.h>

#include "lib/format/chunk.h"
#include "tool/sources/trace/private.h"

/*
 * Days of one thread's flood. A later number costs only a false report on a copy of a live trace.
 */
#define CHUNK_NUMBER_BELIEVED (UINT64_C(1) << 38)

struct chunk_reading {
    struct trace *trace;
    struct batch *batch;
    struct stream *stream;
    const struct pending_chunk *pending;
    uint64_t cutoff;
    size_t copied; /* words that lie at the end of the batch */
    bool is_cut;   /* the file ends inside the chunk */
};

enum stop { AT_END, AT_FRAGMENT, AT_LEFT_OUT, AT_CUTOFF, AT_DAMAGE };

/* A run that starts in mid-chunk gets the tags in force, in front of what has been copied. */
static size_t insert_tags(struct chunk_reading *reading)
{
    const struct stream *stream = reading->stream;
    if (!stream->tag_words || stream->offset == sizeof(struct wake_chunk))
        return 0;
    uint64_t *end = batch_reserve_words(reading->batch, reading->copied + stream->tag_words);
    memmove(end + stream->tag_words, end, reading->copied * sizeof *end);
    memcpy(end, stream->tags, stream->tag_words * sizeof *end);
    return stream->tag_words;
}

static void keep_tags(struct stream *stream, const uint64_t *record)
{
    stream->tag_words = wake_head_words(*record);
    stream->tags =
        must_grow(stream->tags, &stream->tag_capacity, stream->tag_words, sizeof *record);
    memcpy(stream->tags, record, stream->tag_words * sizeof *record);
}

/* Counts the `words` that lie at the end of the batch as the stream's next. */
static void extend_run(struct chunk_reading *reading, const struct wake_context *context,
                       size_t words, uint64_t records)
{
    struct batch *batch = reading->batch;
    struct stream *stream = reading->stream;
    uint32_t writer = wake_chunk_writer(reading->pending->state);
    struct run *run = batch->run_count ? &batch->runs[batch->run_count - 1] : NULL;
    if (!words)
        return;
    if (!run || run->stream != writer || stream->lost) {
        run = batch_add_run(batch);
        *run = (struct run){writer, *context, stream->lost, batch->word_count, 0, 0};
        stream->lost = 0;
        words += insert_tags(reading);
    }
    run->words += words;
    run->records += records;
    batch->word_count += words;
    stream->records += records;
}

static void remember_latest(struct trace_position *position, const struct wake_context *context,
                            uint64_t ticks)
{
    if (context->counter + ticks > position->last_counter) {
        position->last_counter = context->counter + ticks;
        position->last_ns = wake_context_ns(context, ticks);
    }
}

/* Its time is known, which that of the stream's other losses is not. */
static void note_left_out(struct trace *trace, const struct wake_context *context,
                          const struct wake_record *record)
{
    struct moment *last = &trace->position.last_left_out;
    if (record->counter > last->counter)
        *last = (struct moment){wake_context_ns(context, record->ticks), record->counter, 0};
}

static struct wake_record last_record(const uint64_t *words, size_t count)
{
    struct wake_record_walk walk = wake_walk_of(words, count, (struct wake_context){0});
    struct wake_record record = {.words = words};
    while (wake_walk_next(&walk, &record))
        continue;
    return record;
}

/* Passes whole site records up to the cutoff, and counts them. A recorder's pace rests on this. */
__attribute__((noinline)) static uint64_t pass_site_records(struct wake_record_walk *walk,
                                                            uint32_t site_ids, uint64_t cutoff,
                                                            uint64_t *last_ticks)
{
    const uint64_t *next = walk->next, *end = walk->end;
    uint64_t counter = walk->context.counter, ticks = *last_ticks, records = 0;
    while (next < end) {
        const uint64_t untimed_head = wake_head_without_ticks(*next);
        const size_t words = wake_head_words(untimed_head);
        const uint64_t before = records;
        if (wake_head_id(untimed_head) - WAKE_ID_FIRST_SITE >= site_ids ||
            words - 1 >= (size_t)(end - next))
            break;
        /* While a site repeats, the next head can be loaded before this one has come. */
        for (const uint64_t *last = end - words;
             next <= last && wake_head_without_ticks(*next) == untimed_head &&
             counter + wake_head_ticks(*next) <= cutoff;
             next += words, records++)
            ticks = wake_head_ticks(*next);
        if (records == before)
            break;
    }
    walk->next = next;
    *last_ticks = ticks;
    return records;
}

static enum stop stop_at_odd_record(const struct wake_record *record)
{
    return record->kind == WAKE_RECORD_FRAGMENT ? AT_FRAGMENT : AT_DAMAGE;
}

/* Takes records from the `count` words that have been copied to the end of the batch. */
static enum stop take_records(struct chunk_reading *reading, const uint64_t *words, size_t count)
{
    struct stream *stream = reading->stream;
    struct wake_record_walk walk = wake_walk_of(words, count, stream->context);
    const uint32_t site_ids = reading->trace->image.header->site_ids & WAKE_SITE_ID_MAX;
    const uint64_t cutoff = reading->cutoff;
    uint64_t records = 0;
    uint64_t ticks = 0;
    size_t tags_at = SIZE_MAX;
    enum stop stop = AT_END;
    const struct trace_position *position = &reading->trace->position;
    const bool may_leave_out = reading->pending->is_kept && position->flood_count;
    const uint32_t plain_ids = may_leave_out ? 0 : site_ids;
    for (struct wake_record record; wake_walk_peek(&walk, &record);) {
        if (record.kind == WAKE_RECORD_CONTEXT) {
            ticks = 0;
        } else if (record.kind != WAKE_RECORD_TORN && record.counter > cutoff) {
            stream->next_counter = record.counter;
            stop = AT_CUTOFF;
            break;
        } else if (record.kind == WAKE_RECORD_SITE && record.id - WAKE_ID_FIRST_SITE < site_ids) {
            if (may_leave_out && trace_is_before_flood(position, &walk.context, &record)) {
                note_left_out(reading->trace, &walk.context, &record);
                stop = AT_LEFT_OUT;
                break;
            }
            ticks = record.ticks;
            records++;
        } else if (record.kind == WAKE_RECORD_RESERVED && !reading->trace->image.is_format_1) {
            tags_at = record.id == WAKE_ID_TAGS ? (size_t)(record.words - words) : tags_at;
        } else {
            stop = stop_at_odd_record(&record);
            break;
        }
        wake_walk_pass(&walk, &record);
        records += pass_site_records(&walk, plain_ids, cutoff, &ticks);
    }
    struct wake_context before = stream->context;
    stream->context = walk.context;
    size_t taken = (size_t)(walk.next - words);
    if (stop == AT_DAMAGE && taken && !reading->is_cut) {
        /* Whatever spoilt this head most likely began in the arguments before it. */
        struct wake_record spoilt = last_record(words, taken);
        taken -= spoilt.length;
        records -= spoilt.kind == WAKE_RECORD_SITE;
    } else {
        remember_latest(&reading->trace->position, &stream->context, ticks);
    }
    reading->copied = count;
    extend_run(reading, &before, taken, records);
    if (tags_at < taken)
        keep_tags(stream, reading->batch->words + reading->batch->word_count - taken + tags_at);
    stream->offset += (uint32_t)(taken * sizeof *words);
    return stop;
}

/*
 * A record whose beginning has been overwritten is lost; one whose end was never written is none.
 */
static void take_fragment(struct chunk_reading *reading, const uint64_t *fragment)
{
    struct stream *stream = reading->stream;
    uint64_t ticks = wake_head_ticks(fragment[0]);
    size_t count = wake_head_words(fragment[0]) - WAKE_FRAGMENT_HEAD_WORDS;
    size_t offset = (uint32_t)fragment[1];
    size_t total = fragment[1] >> 32;
    stream->offset += (uint32_t)((WAKE_FRAGMENT_HEAD_WORDS + count) * sizeof *fragment);
    if (!stream->fragments)
        stream->fragments = must_allocate(WAKE_RECORD_WORDS_MAX, sizeof *stream->fragments);
    bool follows = (offset == 0 || offset == stream->fragment_words) &&
                   offset + count <= WAKE_RECORD_WORDS_MAX;
    stream->fragment_words = follows ? offset + count : 0;
    if (follows)
        memcpy(stream->fragments + offset, fragment + WAKE_FRAGMENT_HEAD_WORDS,
               count * sizeof *fragment);
    if (offset + count != total)
        return;
    stream->fragment_words = 0;
    if (!follows || wake_head_id(stream->fragments[0]) < WAKE_ID_FIRST_SITE) {
        stream->lost++;
        stream->records++;
        return;
    }
    stream->fragments[0] = wake_head(wake_head_id(stream->fragments[0]), total, ticks);
    memcpy(batch_reserve_words(reading->batch, total), stream->fragments, total * sizeof *fragment);
    reading->copied = total;
    extend_run(reading, &stream->context, total, 1);
    remember_latest(&reading->trace->position, &stream->context, ticks);
}

static void leave_out(struct trace_position *position, struct stream *stream, uint64_t head)
{
    stream->offset += (uint32_t)(wake_head_words(head) * sizeof head);
    ++*(position->reading.counts_streams ? &stream->lost : &position->left_out);
    stream->records++;
}

static void enter_chunk(struct chunk_reading *reading)
{
    struct stream *stream = reading->stream;
    const struct pending_chunk *pending = reading->pending;
    uint64_t number = wake_chunk_number(pending->state);
    if (number == stream->number && stream->offset)
        return;
    if (pending->first != stream->records)
        stream->fragment_words = 0;
    if (pending->first > stream->records)
        stream_add_loss(stream, pending->first - stream->records);
    stream->records = pending->first;
    stream->number = number;
    stream->offset = sizeof(struct wake_chunk);
}

/* Whether what was just copied is the chunk's own. Junk in its last word is damage. */
static bool copy_is_whole(const struct chunk_reading *reading, struct wake_chunk *chunk)
{
    const struct pending_chunk *pending = reading->pending;
    const struct wake_geometry *geometry = &reading->trace->identity.geometry;
    atomic_thread_fence(memory_order_acquire);
    uint64_t end = *wake_chunk_word(chunk, wake_chunk_room(geometry, pending->units));
    if (trace_has_units(reading->trace)) {
        if (!wake_chunk_unchanged(&reading->trace->image, pending->index, pending->units,
                                  pending->state))
            return false;
    } else if (chunk->state != pending->state) {
        return false;
    } else if (end != pending->state) {
        /* With no table, that word is the first that a recycler overwrites. */
        bool is_state = end & WAKE_CHUNK_READY && wake_chunk_writer(end) < geometry->writer_count &&
                        wake_chunk_number(end) - 1 < CHUNK_NUMBER_BELIEVED;
        if (is_state || !reading->trace->image.is_format_1)
            return false;
    }
    if (end != pending->state)
        report_damage(&reading->trace->target, "the chunk at byte %" PRIu64 " has a bad end",
                      wake_chunk_offset(&reading->trace->image, pending->index));
    return true;
}

/* Copies what is unread to the end of the batch. False if the chunk has been recycled. */
static bool copy_unread(struct chunk_reading *reading, struct wake_chunk *chunk, uint32_t end,
                        size_t *count)
{
    const struct wake_image *image = &reading->trace->image;
    const struct stream *stream = reading->stream;
    uint64_t state = reading->pending->state;
    uint32_t room = wake_chunk_room(&image->geometry, reading->pending->units);
    bool resumed = wake_chunk_number(state) == stream->number && stream->offset;
    uint32_t start = resumed ? stream->offset : sizeof *chunk;
    uint64_t present = image->size - wake_chunk_offset(image, reading->pending->index);
    end = end < present ? end : (uint32_t)present;
    *count = end > start ? (end - start) / sizeof(uint64_t) : 0;
    memcpy(batch_reserve_words(reading->batch, *count), (char *)chunk + start,
           *count * sizeof(uint64_t));
    reading->is_cut = present < room + sizeof(uint64_t);
    return reading->is_cut || copy_is_whole(reading, chunk);
}

static enum stop read_up_to(struct chunk_reading *reading, struct wake_chunk *chunk, uint32_t end)
{
    struct batch *batch = reading->batch;
    for (;;) {
        size_t count = 0;
        if (!copy_unread(reading, chunk, end, &count)) {
            reading->trace->position.overtaken++;
            return AT_CUTOFF;
        }
        enter_chunk(reading);
        reading->stream->next_counter = 0;
        enum stop stop = take_records(reading, batch->words + batch->word_count, count);
        if (stop == AT_FRAGMENT)
            take_fragment(reading, batch->words + batch->word_count);
        else if (stop == AT_LEFT_OUT)
            leave_out(&reading->trace->position, reading->stream, batch->words[batch->word_count]);
        else
            return stop;
    }
}

void trace_read_chunk(struct trace *trace, struct batch *batch, const struct pending_chunk *pending,
                      uint64_t cutoff)
{
    struct wake_image *image = &trace->image;
    uint32_t index = wake_chunk_writer(pending->state);
    uint64_t number = wake_chunk_number(pending->state);
    struct chunk_reading reading = {trace, batch, trace_stream(trace, index), pending, cutoff,
                                    0,     false};
    struct wake_chunk *chunk = wake_chunk_at(image, pending->index);
    struct wake_writer *writer = trace->is_recorder && index < wake_writers_used(image)
                                     ? wake_writer_at(image, index)
                                     : NULL;
    /* Before `fill`: only a chunk that was finished by then is known to have been read whole. */
    bool finished = writer && (writer->keep_from > number || writer->next_number > number + 1);
    uint64_t fill = chunk->fill;
    uint32_t room = wake_chunk_room(&image->geometry, pending->units);

    enum stop stop = read_up_to(&reading, chunk, (uint32_t)fill < room ? (uint32_t)fill : room);
    if (stop == AT_CUTOFF)
        return;
    if (stop == AT_DAMAGE || reading.stream->records != pending->first + fill / WAKE_ONE_RECORD)
        report_damage(&trace->target, "the records at byte %" PRIu64 " cannot be read",
                      wake_chunk_offset(image, pending->index) + reading.stream->offset);
    if (stop == AT_DAMAGE || finished) {
        reading.stream->offset = 0;
        reading.stream->number = number + 1;
    }
    if (writer && (stop == AT_DAMAGE || finished))
        writer->drained = number + 1;
}
