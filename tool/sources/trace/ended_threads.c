/*
 * A stream goes from thread to thread, and a loss in it shows only at the next record that is left.
 * For threads that have ended that may be long after, or never. So their losses are told together,
 * and reach to the last record that any ended thread has lost.
 */
#include "lib/format/chunk.h"
#include "lib/format/ending.h"
#include "tool/sources/trace/private.h"

static bool may_foretell(const struct trace *trace)
{
    return trace_has_units(trace) && !trace->target.damaged &&
           !trace->position.reading.counts_streams && trace->life != WAKE_LIFE_UNKNOWN;
}

static void reach_to(struct trace_position *position, struct wake_instant instant)
{
    struct wake_instant *last = &position->last_of_ended;
    last->counter = instant.counter > last->counter ? instant.counter : last->counter;
    last->ns = instant.ns > last->ns ? instant.ns : last->ns;
}

void trace_pass_over_chunk(struct trace *trace, const struct pending_chunk *chunk)
{
    if (chunk->edges & WAKE_CHUNK_LAST_OF_THREAD && may_foretell(trace))
        reach_to(&trace->position, wake_last_record_in(&trace->image, chunk->index));
}

/* How many of the records that these chunks lack come before the end of a thread that is gone. */
static uint64_t lost_by_ended(const struct stream *stream, const struct pending_chunk *chunks,
                              size_t count)
{
    uint64_t end = 0;
    uint64_t lost = 0;
    uint64_t of_ended = 0;
    for (size_t i = 0; i < count; i++) {
        if (chunks[i].first > end) {
            lost += chunks[i].first - end;
            of_ended = chunks[i].edges & WAKE_CHUNK_FIRST_OF_THREAD ? lost : of_ended;
        }
        end = chunks[i].first + chunks[i].records;
    }
    return stream->has_ended && stream->written > end ? lost + stream->written - end : of_ended;
}

void trace_foretell_losses(struct trace *trace)
{
    struct trace_position *position = &trace->position;
    const struct wake_stored_instant *stored = &wake_extra(&trace->image)->last_of_ended;
    reach_to(position, (struct wake_instant){stored->counter, stored->ns});
    if (!may_foretell(trace) || !position->last_of_ended.ns)
        return;
    size_t end = 0;
    for (uint32_t index = 0; index < position->stream_capacity; index++) {
        struct stream *stream = &position->streams[index];
        size_t start = end;
        while (end < position->pending_count &&
               wake_chunk_writer(position->pending[end].state) == index)
            end++;
        if (!stream->is_tail)
            stream->foretold =
                lost_by_ended(stream, end > start ? position->pending + start : NULL, end - start);
        position->lost_by_ended += stream->foretold;
    }
}
