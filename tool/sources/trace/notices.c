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

static void add_note(struct trace *trace, struct batch *batch, const struct wake_note *note)
{
    bool is_signal = note->kind == WAKE_NOTE_SIGNAL;
    struct notice *notice = add_notice_at(
        &trace->position, batch, is_signal ? EVENT_END : EVENT_CONTROL, note->counter, note->ns);
    if (is_signal) {
        notice->pid = note->pid;
        notice->signal = note->signal;
        notice_describe_death(notice, note->pid, false);
    } else {
        memcpy(notice->text, note->text, sizeof notice->text);
    }
}

static void add_notes(struct trace *trace, struct batch *batch, uint64_t cutoff)
{
    struct trace_position *position = &trace->position;
    uint64_t count = trace->image.header->note_count;
    uint32_t kept = trace->image.geometry.note_count;
    if (count > position->notes_told && count - position->notes_told > kept) {
        struct notice *notice =
            add_notice_at(position, batch, EVENT_CONTROL, 0, position->batch_start_ns);
        snprintf(notice->text, sizeof notice->text,
                 "%" PRIu64 " earlier changes are no longer kept",
                 count - kept - position->notes_told);
        position->notes_told = count - kept;
    }
    while (position->notes_told < count) {
        uint64_t serial = position->notes_told + 1;
        struct wake_note note;
        bool whole = wake_note_read(&trace->image, serial, &note);
        /* The newest may still be in the writing; an older one that is not whole never will be. */
        if (whole ? note.counter > cutoff : serial == count)
            return;
        /* The signal that ends the whole trace is told once, at its end. */
        if (whole && note.kind == WAKE_NOTE_SIGNAL && serial == count &&
            trace->target.program.state == STATE_RUNNING &&
            wake_clock_ns(CLOCK_REALTIME) - note.ns < WAKE_NS_PER_S && position->reading.follow)
            return;
        position->notes_told = serial;
        if (whole && serial != trace->signal_note)
            add_note(trace, batch, &note);
    }
}

/* Streams whose last chunks are gone, and records that never had one. */
static void add_losses(struct trace *trace, struct batch *batch)
{
    struct trace_position *position = &trace->position;
    uint64_t overwritten = 0;
    for (size_t i = 0; i < position->stream_capacity; i++) {
        struct stream *stream = &position->streams[i];
        overwritten += stream->lost;
        stream->lost = 0;
        if (stream->written > stream->records) {
            overwritten += stream->written - stream->records;
            stream->records = stream->written;
        }
    }
    if (overwritten)
        add_notice_at(position, batch, EVENT_LOST, 0, position->batch_start_ns)->count =
            overwritten;
    uint64_t dropped = trace->image.header->dropped;
    if (dropped > position->dropped_told) {
        add_notice_last(position, batch, EVENT_LOST)->count = dropped - position->dropped_told;
        position->dropped_told = dropped;
    }
}

static void add_limits(struct trace *trace, struct batch *batch, struct known_block *block)
{
    const struct wake_meter *meters = wake_site_meters(&trace->image, &block->parts, false);
    if (meters && !block->held_told)
        block->held_told = must_allocate(block->parts.site_count, sizeof *block->held_told);
    for (uint32_t i = 0; meters && i < block->parts.site_count; i++) {
        uint64_t held = meters[i].held;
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
    notice->pid = trace->last_pid;
    notice->signal = program->signal;
    if (program->signal)
        notice_describe_death(notice, notice->pid, false);
    else
        snprintf(notice->text, sizeof notice->text, "process %u %s", notice->pid,
                 program->state == STATE_EXITED ? "exited" : "died: it was not seen to exit");
}

/* An insertion sort: it is stable, and they come nearly in order. */
static void sort_notices(struct batch *batch)
{
    for (size_t i = 1; i < batch->notice_count; i++) {
        struct notice notice = batch->notices[i];
        size_t at = i;
        for (; at && batch->notices[at - 1].counter > notice.counter; at--)
            batch->notices[at] = batch->notices[at - 1];
        batch->notices[at] = notice;
    }
}

void trace_add_notices(struct trace *trace, struct batch *batch, uint64_t cutoff, bool is_whole)
{
    struct trace_position *position = &trace->position;
    add_notes(trace, batch, cutoff);
    if (is_whole)
        add_losses(trace, batch);
    /* A follower hears of limits once a second, or the notices would be a flood of their own. */
    uint64_t now = wake_clock_ns(CLOCK_MONOTONIC);
    if (position->finished || (is_whole && now - position->limits_told_ns >= WAKE_NS_PER_S)) {
        position->limits_told_ns = now;
        for (size_t i = 0; i < trace->block_count; i++)
            add_limits(trace, batch, &trace->blocks[i]);
    }
    if (position->finished && trace->target.program.state != STATE_RUNNING)
        add_end(trace, batch);
    sort_notices(batch);
}
