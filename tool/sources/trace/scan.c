/* Looks at the header of every chunk, and chooses those for the next batch. */
#include <stdlib.h>

#include "lib/format/chunk.h"
#include "tool/base/tree.h"
#include "tool/sources/trace/private.h"

/* The recorder looks again at a chunk that it has read whole, once its writer has left it. */
static bool is_newly_finished(const struct trace *trace, uint64_t state)
{
    uint32_t index = wake_chunk_writer(state);
    uint64_t number = wake_chunk_number(state);
    if (!trace->is_recorder || index >= wake_writers_used(&trace->image))
        return false;
    const struct wake_writer *writer = wake_writer_at(&trace->image, index);
    return writer->keep_from > number || writer->next_number > number + 1;
}

/* Returns how many units it has dealt with. */
static uint32_t consider_chunk(struct trace *trace, uint32_t index, uint64_t until)
{
    struct trace_position *position = &trace->position;
    struct pending_chunk chunk;
    if (!trace_find_chunk(trace, index, &chunk))
        return 1;
    const struct stream *stream = trace_stream(trace, wake_chunk_writer(chunk.state));
    uint64_t number = wake_chunk_number(chunk.state);
    bool resumed = number == stream->number && stream->offset;
    if (chunk.counter > until || number < stream->number ||
        (number < stream->whole_from && !chunk.is_kept) ||
        (resumed && chunk.bytes <= stream->offset && !is_newly_finished(trace, chunk.state)))
        return chunk.units;
    if (resumed) {
        chunk.counter = stream->next_counter ? stream->next_counter : chunk.counter;
        chunk.bytes = 0;
    }
    position->pending = must_grow(position->pending, &position->pending_capacity,
                                  position->pending_count + 1, sizeof *position->pending);
    position->pending[position->pending_count++] = chunk;
    return chunk.units;
}

static int compare_by_stream(const void *left, const void *right)
{
    uint64_t a = ((const struct pending_chunk *)left)->state;
    uint64_t b = ((const struct pending_chunk *)right)->state;
    int order = compare_numbers(wake_chunk_writer(a), wake_chunk_writer(b));
    return order ? order : compare_numbers(a, b);
}

static int compare_by_counter(const void *left, const void *right)
{
    return compare_numbers(((const struct pending_chunk *)left)->counter,
                           ((const struct pending_chunk *)right)->counter);
}

/*
 * Where one stream's chunks go on without a hole. Recycling runs a little out of order, so an old
 * chunk of chatter may outlast its successors; it counts as lost with them.
 */
static size_t first_without_hole(const struct trace *trace, const struct pending_chunk *chunks,
                                 size_t count)
{
    size_t first = count - 1;
    while (first && chunks[first - 1].first + chunks[first - 1].records == chunks[first].first)
        first--;
    return trace->target.damaged ? 0 : first;
}

/* Skips the chunks before the last records that are wanted. */
static size_t first_of_tail(const struct trace *trace, const struct pending_chunk *chunks,
                            size_t count, size_t whole)
{
    uint64_t tail = trace->position.reading.tail;
    size_t first = count;
    /* One more, which may be a long record that began in an earlier chunk. */
    for (uint64_t records = 0; tail && first > whole; first--) {
        if (records > tail)
            return first;
        records += chunks[first - 1].records;
    }
    return 0;
}

/* Moves those of a stream's chunks that are to be read to `to`, and returns how many. */
static size_t choose_chunks(struct trace *trace, const struct pending_chunk *chunks, size_t count,
                            struct pending_chunk *to)
{
    struct stream *stream = trace_stream(trace, wake_chunk_writer(chunks->state));
    size_t whole = trace->is_recorder ? 0 : first_without_hole(trace, chunks, count);
    size_t first = trace->is_recorder ? 0 : first_of_tail(trace, chunks, count, whole);
    size_t chosen = 0;
    if (!trace->is_recorder && !trace->target.damaged && chunks[whole].first &&
        !chunks[whole].is_kept)
        trace_add_floods(trace, &chunks[whole]);
    stream->is_tail = first > 0;
    stream->whole_from = wake_chunk_number(chunks[whole].state);
    stream->number = wake_chunk_number(chunks[first].state);
    for (size_t i = first; i < count; i++) {
        if (i >= whole || chunks[i].is_kept)
            to[chosen++] = chunks[i];
        else
            trace_pass_over_chunk(trace, &chunks[i]);
    }
    return chosen;
}

static void choose_beginnings(struct trace *trace)
{
    struct trace_position *position = &trace->position;
    struct pending_chunk *pending = position->pending;
    size_t chosen = 0;
    for (size_t start = 0, end = 0; start < position->pending_count; start = end) {
        uint32_t writer = wake_chunk_writer(pending[start].state);
        while (end < position->pending_count && wake_chunk_writer(pending[end].state) == writer)
            end++;
        chosen += choose_chunks(trace, pending + start, end - start, pending + chosen);
    }
    trace_sort_floods(position);
    position->chunks_at_start = position->pending_count = chosen;
    trace_foretell_losses(trace);
}

static void sort_pending(struct trace_position *position,
                         int (*compare)(const void *, const void *))
{
    if (position->pending_count > 1)
        qsort(position->pending, position->pending_count, sizeof *position->pending, compare);
}

static void keep_backlog(struct trace_position *position, size_t taken, uint64_t until)
{
    position->chunks_left = position->pending_count - taken;
    position->backlog = must_grow(position->backlog, &position->backlog_capacity,
                                  position->chunks_left, sizeof *position->backlog);
    for (size_t i = 0; i < position->chunks_left; i++)
        position->backlog[i] = position->pending[position->pending_count - 1 - i];
    position->backlog_until = until;
}

/* How many of `count` chunks, `step` apart, fit. One that was begun earlier starves no other. */
static size_t chunks_within(const struct pending_chunk *chunks, size_t count, ptrdiff_t step,
                            size_t max_bytes)
{
    size_t taken = 0;
    for (size_t bytes = 0; taken < count && bytes <= max_bytes; taken++)
        bytes += chunks[(ptrdiff_t)taken * step].bytes;
    return taken;
}

/* A reader that is behind would spend more time on scanning and sorting than on records. */
static uint64_t scan_backlog(struct trace *trace, size_t most)
{
    struct trace_position *position = &trace->position;
    uint64_t cutoff = position->backlog[position->chunks_left - most - 1].counter;
    cutoff = cutoff < position->backlog_until ? cutoff : position->backlog_until;
    size_t unfinished = position->pending_count;
    position->pending_count = 0;
    for (size_t i = 0; i < unfinished; i++)
        consider_chunk(trace, position->pending[i].index, cutoff);
    /* One is left, so that this never counts as a whole pass. */
    while (position->chunks_left > 1 &&
           position->backlog[position->chunks_left - 1].counter <= cutoff)
        consider_chunk(trace, position->backlog[--position->chunks_left].index, cutoff);
    sort_pending(position, compare_by_stream);
    return cutoff;
}

/* Leaves the later of the pending chunks for later batches, and returns the cutoff. */
static uint64_t cut_pending(struct trace_position *position, uint64_t until, size_t max_bytes)
{
    size_t count = position->pending_count;
    sort_pending(position, compare_by_counter);
    size_t most = chunks_within(position->pending, count, 1, max_bytes);
    uint64_t cutoff = most < count ? position->pending[most].counter : until;
    while (most < count && position->pending[most].counter == cutoff)
        most++;
    keep_backlog(position, most, until);
    position->pending_count = most;
    sort_pending(position, compare_by_stream);
    return cutoff < until && most < count ? cutoff : until;
}

uint64_t trace_scan_pool(struct trace *trace, uint64_t until, size_t max_bytes)
{
    struct trace_position *position = &trace->position;
    size_t left = position->chunks_left;
    size_t most = left ? chunks_within(&position->backlog[left - 1], left, -1, max_bytes) : 0;
    if (left > most + 1)
        return scan_backlog(trace, most);

    wake_pool_map_parts(&trace->image);
    uint32_t used = wake_units_used(&trace->image);
    position->chunks_left = 0;
    position->pending_count = 0;
    for (uint32_t index = 0; index < used;)
        index += consider_chunk(trace, index, until);
    sort_pending(position, compare_by_stream);
    if (!position->begun)
        choose_beginnings(trace);
    size_t count = position->pending_count;
    if (chunks_within(position->pending, count, 1, max_bytes) == count)
        return until;
    return cut_pending(position, until, max_bytes);
}
