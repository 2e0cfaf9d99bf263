/* What a trace tells besides its records: changed rules, loss, limits and the end. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "lib/format/chunk.h"
#include "lib/format/clock.h"
#include "lib/format/notice_ring.h"
#include "tool/sources/trace/private.h"

static struct notice *add_notice_at(struct trace_position *position, struct batch *batch,
                                    enum event_kind kind, uint64_t counter, uint64_t ns)
{
    struct notice *notice = batch_add_notice(batch);
    *notice = (struct notice){.kind = kind, .counter = counter, .ns = ns};
    if (counter > position->last_counter) {
        position->last_counter = counter;
        position->last_ns = ns;
    }
    return notice;
}

/* For what has no time of its own. */
static struct notice *add_notice_last(struct trace_position *position, struct batch *batch,
                                      enum event_kind kind)
{
    return add_notice_at(position, batch, kind, position->last_counter, position->last_ns);
}

static void add_stored_notice(struct trace *trace, struct batch *batch,
                              const struct wake_stored_notice *stored)
{
    bool is_signal = stored->kind == WAKE_NOTICE_SIGNAL;
    struct notice *notice =
        add_notice_at(&trace->position, batch, is_signal ? EVENT_END : EVENT_CONTROL,
                      stored->counter, stored->ns);
    if (is_signal) {
        notice->pid = stored->pid;
        notice->signal = stored->signal;
        notice_describe_death(notice, stored->pid, false);
    } else {
        memcpy(notice->text, stored->text, sizeof notice->text);
    }
}

static void add_stored_notices(struct trace *trace, struct batch *batch, uint64_t cutoff)
{
    struct trace_position *position = &trace->position;
    uint64_t count = trace->image.header->notice_count;
    uint32_t kept = trace->image.geometry.notice_count;
    if (count > position->notices_told && count - position->notices_told > kept) {
        struct notice *notice =
            add_notice_at(position, batch, EVENT_CONTROL, 0, position->batch_start_ns);
        snprintf(notice->text, sizeof notice->text,
                 "%" PRIu64 " earlier changes are no longer kept",
                 count - kept - position->notices_told);
        notice->count = count - kept - position->notices_told;
        position->notices_told = count - kept;
    }
    while (position->notices_told < count) {
        uint64_t serial = position->notices_told + 1;
        struct wake_stored_notice stored;
        bool whole = wake_notice_read(&trace->image, serial, &stored);
        /* The newest may still be in the writing; an older one that is not whole never will be. */
        if (whole ? stored.counter > cutoff : serial == count)
            return;
        /* The signal that ends the whole trace is told once, at its end. */
        if (whole && stored.kind == WAKE_NOTICE_SIGNAL && serial == count &&
            trace->target.program.state == STATE_RUNNING &&
            wake_wall_ns() - stored.ns < WAKE_NS_PER_S && position->reading.follow)
            return;
        position->notices_told = serial;
        if (whole && serial != trace->signal_notice)
            add_stored_notice(trace, batch, &stored);
    }
}

/* Nothing tells when these records were made, so the loss spans all that the pass has covered. */
static void add_loss(struct trace *trace, struct batch *batch, uint64_t count, uint32_t stream)
{
    struct trace_position *position = &trace->position;
    if (!count)
        return;
    struct notice *notice = add_notice_last(position, batch, EVENT_LOST);
    notice->count = count;
    notice->stream = stream;
    notice->from_ns = position->whole_ns ? position->whole_ns : trace->identity.start_ns;
}

/* The first records of floods: see floods.c. */
static void add_left_out(struct trace *trace, struct batch *batch)
{
    struct trace_position *position = &trace->position;
    if (!position->left_out)
        return;
    struct moment last = position->last_left_out;
    struct notice *notice = add_notice_at(position, batch, EVENT_LOST, last.counter, last.ns);
    notice->from_ns = trace->identity.start_ns;
    notice->count = position->left_out;
    position->left_out = 0;
}

/* Tells a loss that reaches to `last`, in the batch that covers that moment. False if not yet. */
static bool add_loss_until(struct trace *trace, struct batch *batch, uint64_t count,
                           struct wake_instant last, uint64_t cutoff)
{
    struct trace_position *position = &trace->position;
    if (!count || (last.counter > cutoff && !position->finished))
        return false;
    struct notice *notice = last.ns
                                ? add_notice_at(position, batch, EVENT_LOST, last.counter, last.ns)
                                : add_notice_last(position, batch, EVENT_LOST);
    notice->count = count;
    notice->from_ns = position->whole_ns ? position->whole_ns : trace->identity.start_ns;
    notice->from_ns = notice->from_ns < notice->ns ? notice->from_ns : notice->ns;
    return true;
}

/* Records that never had a chunk. */
static void add_dropped(struct trace *trace, struct batch *batch, uint64_t cutoff, bool is_whole)
{
    struct trace_position *position = &trace->position;
    const struct wake_stored_instant *stored = &wake_extra(&trace->image)->last_dropped;
    uint64_t dropped = trace->image.header->dropped;
    struct wake_instant last = {stored->counter, stored->ns};
    if (dropped <= position->dropped_told || (!last.ns && !is_whole))
        return;
    /* While drops go on, the last one is always beyond what has been read. */
    if (is_whole && last.counter > cutoff)
        last.counter = position->last_counter;
    if (add_loss_until(trace, batch, dropped - position->dropped_told, last, cutoff))
        position->dropped_told = dropped;
}

/* Streams whose last chunks are gone. */
static void add_losses(struct trace *trace, struct batch *batch)
{
    struct trace_position *position = &trace->position;
    uint64_t overwritten = 0;
    for (size_t i = 0; i < position->stream_capacity; i++) {
        struct stream *stream = &position->streams[i];
        if (stream->written > stream->records) {
            stream_add_loss(stream, stream->written - stream->records);
            stream->records = stream->written;
        }
        uint64_t lost = stream->lost;
        stream->lost = 0;
        if (position->reading.counts_streams)
            add_loss(trace, batch, lost, (uint32_t)i + 1);
        else
            overwritten += lost;
    }
    add_loss(trace, batch, overwritten, 0);
    position->whole_ns = position->last_ns;
}

static void add_limits(struct trace *trace, struct batch *batch, struct known_block *block)
{
    const struct wake_rate_limit *rate_limits =
        wake_site_rate_limits(&trace->image, &block->parts, false);
    if (rate_limits && !block->held_told)
        block->held_told = must_allocate(block->parts.site_count, sizeof *block->held_told);
    for (uint32_t i = 0; rate_limits && i < block->parts.site_count; i++) {
        uint64_t held = rate_limits[i].held;
        if (held <= block->held_told[i])
            continue;
        struct notice *notice = add_notice_last(&trace->position, batch, EVENT_LIMITED);
        notice->site_id = block->parts.first_id + i;
        notice->count = held - block->held_told[i];
        block->held_told[i] = held;
    }
}

static void add_end(struct trace *trace, struct batch *batch)
{
    const struct program *program = &trace->target.program;
    uint64_t last_ns = trace->position.last_ns;
    struct notice *notice =
        add_notice_at(&trace->position, batch, EVENT_END, UINT64_MAX,
                      last_ns > program->active_ns ? last_ns : program->active_ns);
    notice->pid = trace->main.member.pid;
    notice->signal = program->signal;
    notice->is_later = program->state == STATE_DIED && !trace->signal_notice;
    if (trace->is_kernels)
        snprintf(notice->text, sizeof notice->text, "%s",
                 program->state == STATE_EXITED ? "wakelog.ko was unloaded" : "the kernel stopped");
    else if (program->signal)
        notice_describe_death(notice, notice->pid, false);
    else
        snprintf(notice->text, sizeof notice->text, "process %u %s", notice->pid,
                 program->state == STATE_EXITED ? "exited" : "died: it was not seen to exit");
}

static void add_emptying(struct trace *trace, struct batch *batch)
{
    struct notice *notice = add_notice_last(&trace->position, batch, EVENT_CONTROL);
    notice->pid = trace->identity.pid;
    snprintf(notice->text, sizeof notice->text,
             "the trace folder was full, so process %u emptied its trace as it exited; its last "
             "records may be missing",
             notice->pid);
}

void trace_add_notices(struct trace *trace, struct batch *batch, uint64_t cutoff, bool is_whole)
{
    struct trace_position *position = &trace->position;
    add_stored_notices(trace, batch, cutoff);
    add_left_out(trace, batch);
    if (add_loss_until(trace, batch, position->lost_by_ended, position->last_of_ended, cutoff))
        position->lost_by_ended = 0;
    add_dropped(trace, batch, cutoff, is_whole);
    if (is_whole)
        add_losses(trace, batch);
    /* A follower hears of limits once a second, or the notices would be a flood of their own. */
    uint64_t now = wake_monotonic_ns();
    if (position->finished || (is_whole && now - position->limits_told_ns >= WAKE_NS_PER_S)) {
        position->limits_told_ns = now;
        for (size_t i = 0; i < trace->block_count; i++)
            add_limits(trace, batch, &trace->blocks[i]);
    }
    if (position->finished && trace_was_emptied(trace))
        add_emptying(trace, batch);
    enum run_state state = trace->target.program.state;
    if (position->finished && (state == STATE_EXITED || state == STATE_DIED) &&
        !trace->target.is_side_trace)
        add_end(trace, batch);
    batch_sort_notices(batch);
}
