/* One pass over a trace: what is new in it becomes a batch. */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "lib/format/chunk.h"
#include "lib/format/clock.h"
#include "lib/format/recorder.h"
#include "tool/sources/trace/private.h"

enum { SNAPSHOT_ATTEMPTS = 4, SKIP_BATCH_BYTES = 1 << 20 };

void trace_position_free(struct trace_position *position)
{
    for (size_t i = 0; i < position->stream_capacity; i++) {
        free(position->streams[i].fragments);
        free(position->streams[i].tags);
    }
    free(position->streams);
    free(position->pending);
    free(position->backlog);
    free(position->floods);
    *position = (struct trace_position){0};
}

void trace_rewind(struct trace *trace, struct reading reading)
{
    trace_position_free(&trace->position);
    trace->position.reading = reading;
    trace->position.last_ns = trace->identity.start_ns;
    for (size_t i = 0; i < trace->block_count; i++) {
        free(trace->blocks[i].held_told);
        trace->blocks[i].held_told = NULL;
    }
}

static void advise_pool(const struct trace *trace, int advice)
{
    const struct wake_image *image = &trace->image;
    uint32_t used = wake_units_used(image);
    for (uint32_t first = 0, end = 0; first < used; first = end) {
        end = wake_part_of(image, first).end;
        madvise(wake_chunk_at(image, first),
                (size_t)((end < used ? end : used) - first) * image->geometry.unit_size, advice);
    }
}

/* A flood overwrites the pool in milliseconds, so the page faults must come before the copy. */
static void prepare_for_snapshot(struct trace *trace, struct batch *batch, size_t max_bytes)
{
    size_t bytes = (size_t)wake_units_used(&trace->image) * trace->image.geometry.unit_size;
    if (!trace_is_large(trace))
        advise_pool(trace, MADV_POPULATE_READ);
    if (!trace->position.reading.tail)
        batch_reserve_words(batch, (bytes < max_bytes ? bytes : max_bytes) / sizeof(uint64_t));
}

/* Reading only up to a moment before the scan keeps cause ahead of effect across streams. */
static uint64_t choose_until(struct trace *trace, bool running)
{
    struct trace_position *position = &trace->position;
    if (position->begun && !position->reading.follow)
        return position->until;
    for (uint32_t index = wake_writers_used(&trace->image); index-- > 0;) {
        const struct wake_writer *writer = wake_writer_at(&trace->image, index);
        struct stream *stream = trace_stream(trace, index);
        stream->has_ended = writer->keep_from == writer->next_number;
        stream->written = writer->written;
    }
    position->until = running ? wake_clock_cut(&trace->image) : UINT64_MAX;
    return position->until;
}

static void read_pending(struct trace *trace, struct batch *batch, uint64_t cutoff)
{
    const struct trace_position *position = &trace->position;
    for (size_t i = 0; i < position->pending_count; i++) {
        const struct pending_chunk *chunk = &position->pending[i];
        bool has_successor = i + 1 < position->pending_count &&
                             wake_chunk_writer(chunk[1].state) == wake_chunk_writer(chunk->state);
        trace_read_chunk(trace, batch, chunk, has_successor ? UINT64_MAX : cutoff);
    }
    /* The kernel's pages would not be mapped again. */
    if (trace_is_large(trace) && position->pending_count && !trace->is_kernels)
        advise_pool(trace, MADV_DONTNEED);
}

static uint64_t read_pool(struct trace *trace, struct batch *batch, bool running, size_t max_bytes)
{
    struct trace_position *position = &trace->position;
    bool is_snapshot = running && !position->begun && !trace->is_recorder;
    if (is_snapshot)
        prepare_for_snapshot(trace, batch, max_bytes);
    for (int attempt = 1;; attempt++) {
        uint64_t cutoff = trace_scan_pool(trace, choose_until(trace, running), max_bytes);
        read_pending(trace, batch, cutoff);
        bool overrun =
            position->overtaken > position->pending_count / 2 || !position->pending_count;
        if (!is_snapshot || !overrun || attempt == SNAPSHOT_ATTEMPTS)
            return cutoff;
        trace_rewind(trace, position->reading);
        batch_clear(batch);
    }
}

/* All that it has read or told as lost. */
static uint64_t records_accounted(const struct trace_position *position)
{
    uint64_t records = position->dropped_told;
    for (size_t i = 0; i < position->stream_capacity; i++)
        records += position->streams[i].records - position->streams[i].lost;
    return records;
}

static void note_recorder_position(struct trace *trace)
{
    wake_extra(&trace->image)->recorder_records = records_accounted(&trace->position);
    wake_extra(&trace->image)->recorder_ns = trace->position.last_ns;
}

enum next trace_collect(struct target *target, struct batch *batch, size_t max_bytes)
{
    struct trace *trace = trace_of(target);
    struct trace_position *position = &trace->position;
    batch_clear(batch);
    if (position->finished)
        return NEXT_END;
    /* A reader that does not follow stays with the state in which it began. */
    bool running = !position->begun || position->reading.follow
                       ? trace_is_running(target)
                       : target->program.state == STATE_RUNNING;
    uint64_t batch_start_ns = position->last_ns;
    uint64_t cutoff = read_pool(trace, batch, running, max_bytes);
    if (trace->is_recorder)
        wake_recorder_report_progress(&trace->image.header->recorder);

    bool is_whole = !position->chunks_left;
    position->finished = is_whole && (!running || !position->reading.follow);
    if (!position->begun || position->finished ||
        trace->blocks_seen != trace->image.header->block_count)
        trace_load_sites(trace);
    position->begun = true;
    position->batch_start_ns = batch_start_ns;
    if (position->tells_unrecorded)
        *batch_add_notice(batch) = position->unrecorded;
    position->tells_unrecorded = false;
    trace_add_notices(trace, batch, cutoff, is_whole);
    if (trace->is_recorder)
        note_recorder_position(trace);
    if (batch->run_count || batch->notice_count || !is_whole)
        return NEXT_EVENT;
    return position->finished ? NEXT_END : NEXT_IDLE;
}

static void skip_the_past(struct trace *trace)
{
    struct trace_position *position = &trace->position;
    bool follow = position->reading.follow;
    struct batch past = {0};
    uint64_t recorded = wake_extra(&trace->image)->recorder_records;
    uint64_t recorded_ns = wake_extra(&trace->image)->recorder_ns;
    position->reading.follow = false;
    while (trace_collect(&trace->target, &past, SKIP_BATCH_BYTES) == NEXT_EVENT)
        continue;
    batch_free(&past);
    position->reading.follow = follow;
    position->finished = false;
    uint64_t records = records_accounted(position);
    if (recorded_ns && records > recorded)
        position->unrecorded = (struct notice){.kind = EVENT_LOST,
                                               .counter = position->last_counter,
                                               .ns = position->last_ns,
                                               .from_ns = recorded_ns,
                                               .count = records - recorded};
    position->last_counter = 0;
}

enum status trace_attach_recorder(struct target *target, bool wait, bool skip_past)
{
    struct trace *trace = trace_of(target);
    struct flock lock = {.l_type = F_WRLCK, .l_whence = SEEK_SET, .l_len = 1};
    if (trace_is_running(target)) {
        if (trace_check_writable(trace) != STATUS_DONE)
            return STATUS_REFUSED;
        if (trace->fd < 0)
            trace->fd = trace_reopen(trace, true);
        if (fcntl(trace->fd, F_OFD_SETLK, &lock) != 0 && (errno == EAGAIN || errno == EACCES))
            return report(STATUS_REFUSED, "%s: another 'wakelog record' is draining it",
                          target->path);
        trace->is_recorder = true;
        wake_recorder_attach(&trace->image.header->recorder, wait);
    }
    if (skip_past)
        skip_the_past(trace);
    return STATUS_DONE;
}

void trace_go_on_from_last_recorder(struct target *target)
{
    struct trace_position *position = &trace_of(target)->position;
    position->tells_unrecorded = position->unrecorded.count != 0;
}

struct wake_recorder_link *trace_recorder_link(struct target *target)
{
    struct trace *trace = trace_of(target);
    return trace->is_recorder ? &trace->image.header->recorder : NULL;
}
