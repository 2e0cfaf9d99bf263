/* Looks at the header of every chunk, and chooses those for the next batch. */
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#include "lib/format/chunk.h"
#include "tool/sources/trace/private.h"

/* A long record may begin this many chunks before the one that counts it. */
enum { FRAGMENT_CHUNKS_MAX = 9 };

struct chunk_header {
    uint64_t state, fill, first, started, severe, check;
};

/* False if it changed meanwhile. */
static bool load_header(const struct trace *trace, uint32_t index, struct chunk_header *header)
{
    const struct wake_image *image = &trace->image;
    if (trace_is_large(trace)) {
        off_t offset = (off_t)wake_chunk_offset(&image->geometry, index);
        if (pread(trace->fd, header, sizeof *header, offset) == sizeof *header &&
            header->check == wake_chunk_check(header->state, header->first, header->started))
            return true;
    }
    const struct wake_chunk *chunk = wake_chunk_at(image, index);
    header->state = chunk->state;
    header->fill = chunk->fill;
    header->first = chunk->first;
    header->started = chunk->started;
    header->severe = chunk->severe;
    header->check = chunk->check;
    return chunk->state == header->state;
}

static bool is_sound(const struct trace *trace, const struct chunk_header *header)
{
    return header->check == wake_chunk_check(header->state, header->first, header->started) &&
           wake_chunk_writer(header->state) < trace->identity.geometry.writer_count;
}

static void consider_chunk(struct trace *trace, uint32_t index, uint64_t until)
{
    struct trace_position *position = &trace->position;
    struct chunk_header header;
    if (!load_header(trace, index, &header) || (header.state && !(header.state & WAKE_CHUNK_READY)))
        return;
    if (!is_sound(trace, &header)) {
        if (!position->begun)
            report_damage(&trace->target, "the chunk at byte %" PRIu64 " has a bad header",
                          wake_chunk_offset(&trace->image.geometry, index));
        return;
    }
    const struct stream *stream = trace_stream(trace, wake_chunk_writer(header.state));
    uint64_t number = wake_chunk_number(header.state);
    bool resumed = number == stream->number && stream->offset;
    /* The recorder looks again at a chunk that it has read whole, to see whether it is finished. */
    if (header.started > until || number < stream->number ||
        (resumed && (uint32_t)header.fill <= stream->offset && !trace->is_recorder))
        return;
    position->pending = must_grow(position->pending, &position->pending_capacity,
                                  position->pending_count + 1, sizeof *position->pending);
    position->pending[position->pending_count++] = (struct pending_chunk){
        .state = header.state,
        .first = header.first,
        .records = header.fill / WAKE_ONE_RECORD,
        .counter = resumed && stream->next_counter ? stream->next_counter : header.started,
        .index = index,
        .severe = header.severe != 0,
    };
}

static int compare_words(uint64_t a, uint64_t b)
{
    return (a > b) - (a < b);
}

static int compare_by_stream(const void *left, const void *right)
{
    uint64_t a = ((const struct pending_chunk *)left)->state;
    uint64_t b = ((const struct pending_chunk *)right)->state;
    int order = compare_words(wake_chunk_writer(a), wake_chunk_writer(b));
    return order ? order : compare_words(a, b);
}

static int compare_by_counter(const void *left, const void *right)
{
    return compare_words(((const struct pending_chunk *)left)->counter,
                         ((const struct pending_chunk *)right)->counter);
}

/*
 * Where to begin among one stream's chunks. Recycling runs a little out of order, so an old chunk
 * may outlast its successors; it counts as lost with them, so that what is shown has no holes.
 */
static size_t first_to_read(const struct trace *trace, const struct pending_chunk *chunks,
                            size_t count)
{
    uint64_t tail = trace->position.reading.tail;
    size_t first = count - 1;
    while (first && chunks[first - 1].first + chunks[first - 1].records == chunks[first].first)
        first--;
    for (size_t i = 0; i < first; i++) {
        if (chunks[i].severe || trace->target.damaged)
            first = 0;
    }
    uint64_t records = 0;
    size_t enough = count;
    while (tail && enough > first && records < tail)
        records += chunks[--enough].records;
    return tail && enough > first + FRAGMENT_CHUNKS_MAX ? enough - FRAGMENT_CHUNKS_MAX : first;
}

static void choose_beginnings(struct trace *trace)
{
    struct trace_position *position = &trace->position;
    struct pending_chunk *pending = position->pending;
    size_t kept = 0;
    for (size_t start = 0, end = 0; start < position->pending_count; start = end) {
        uint32_t writer = wake_chunk_writer(pending[start].state);
        while (end < position->pending_count && wake_chunk_writer(pending[end].state) == writer)
            end++;
        size_t first =
            start + (trace->is_recorder ? 0 : first_to_read(trace, pending + start, end - start));
        trace_stream(trace, writer)->number = wake_chunk_number(pending[first].state);
        memmove(pending + kept, pending + first, (end - first) * sizeof *pending);
        kept += end - first;
    }
    position->chunks_at_start = position->pending_count = kept;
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

/* A recorder that is behind would spend more time on scanning and sorting than on records. */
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

uint64_t trace_scan_pool(struct trace *trace, uint64_t until, size_t max_bytes)
{
    struct trace_position *position = &trace->position;
    /* Each stream may have a chunk that was begun in an earlier batch, and must not starve the
     * rest. */
    size_t most =
        max_bytes / trace->image.geometry.chunk_size + wake_writers_used(&trace->image) + 1;
    if (trace->is_recorder && position->backlog_until && position->chunks_left > most + 1)
        return scan_backlog(trace, most);

    uint32_t used = wake_chunks_used(&trace->image);
    position->backlog_until = 0;
    position->pending_count = 0;
    for (uint32_t index = 0; index < used; index++)
        consider_chunk(trace, index, until);
    sort_pending(position, compare_by_stream);
    if (!position->begun)
        choose_beginnings(trace);

    position->chunks_left = position->pending_count > most ? position->pending_count - most : 0;
    if (!position->chunks_left)
        return until;
    sort_pending(position, compare_by_counter);
    uint64_t cutoff = position->pending[most].counter;
    while (most < position->pending_count && position->pending[most].counter == cutoff)
        most++;
    if (trace->is_recorder && most < position->pending_count)
        keep_backlog(position, most, until);
    position->pending_count = most;
    sort_pending(position, compare_by_stream);
    return cutoff < until ? cutoff : until;
}
