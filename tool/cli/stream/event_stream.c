#include "tool/cli/stream/event_stream.h"

#include <stdlib.h>

#include "lib/os/clock.h"
#include "tool/base/interrupt.h"
#include "tool/base/stopwatch.h"

enum {
    /* So that a follower that is never idle still flushes. */
    EVENTS_BETWEEN_PAUSES = 16384,
    SAVE_EVERY_MS = 200,
    /* How late a followed record may come. */
    LATENESS_NS = 200 * 1000 * 1000,
};

/*
 * Any clock may be wrong or be set, so a record's own time never says that no earlier one follows.
 */
static bool is_past_until(const struct event_stream *stream, uint64_t reached_ns)
{
    uint64_t until_ns = stream->filter.until_ns;
    return stream->reading.follow && reached_ns > until_ns && reached_ns - until_ns > LATENESS_NS &&
           reached_ns >= stream->opened_ns && reached_ns <= wake_wall_ns();
}

/* True if there are new targets. */
static bool look_for_targets(struct event_stream *stream, bool is_urgent)
{
    size_t known = stream->targets.count;
    if (!stream->reading.follow)
        return false;
    watch_look(&stream->watch, &stream->targets, is_urgent);
    if (stream->status == STATUS_DONE)
        stream->status = event_stream_add_from(stream, known);
    return stream->targets.count > known;
}

/* The merge has given `next`, after which the stream has reached that time. */
__attribute__((noinline)) static enum next take_pause(struct event_stream *stream, enum next next,
                                                      uint64_t reached_ns)
{
    bool is_endless = watch_is_endless(&stream->watch);
    bool has_more = look_for_targets(stream, next == NEXT_END && !is_endless);
    stream->is_caught_up = next != NEXT_EVENT && !has_more;
    if (stream->is_caught_up && stream->has_slower)
        slow_calls_catch_up(&stream->slow,
                            stream->reading.follow ? reached_ns - LATENESS_NS : stream->asked_ns);
    if (interrupt_caught() || stream->status != STATUS_DONE || is_past_until(stream, reached_ns))
        return NEXT_END;
    if (next == NEXT_END && !has_more && !is_endless)
        return NEXT_END;
    if (next == NEXT_END && !has_more)
        merge_rest(&stream->merge);
    return stream->reading.follow || stream->cursor.path ? NEXT_IDLE : NEXT_EVENT;
}

static inline void time_call(struct event_stream *stream, struct event *event)
{
    if (!stream->times_calls || (event->kind == EVENT_LOG && !stream->calls.threads.count))
        return;
    struct call_position position = open_calls_add(&stream->calls, event);
    event->has_duration = position.paired;
    event->duration_ns = position.duration_ns;
}

/* False if there is no event. May set `due` either way. */
static inline bool read_event(struct event_stream *stream, struct event *event)
{
    enum next next = merge_next(&stream->merge, event);
    if (next != NEXT_EVENT) {
        stream->due = take_pause(stream, next, wake_wall_ns());
        return false;
    }
    stream->source = stream->merge.source;
    stream->records_read += event_is_record(event);
    progress_step(&stream->progress);
    if (stream->progress.events % EVENTS_BETWEEN_PAUSES == 0)
        stream->due = take_pause(stream, next, event->entry.ns);
    time_call(stream, event);
    return !stream->keeps_place ||
           cursor_pass(&stream->cursor, stream->source, event,
                       stream->cursor.path ? stream->filter.until_ns : UINT64_MAX);
}

/* True if the event is to be given at once. */
static bool choose(struct event_stream *stream, const struct event *event, uint64_t place)
{
    struct event_filter *filter = &stream->filter;
    if (!stream->has_context)
        return event_filter_accepts(filter, event);
    bool matches = event_filter_accepts(filter, event);
    if (matches || (event_is_record(event) && event_filter_is_in_bounds(filter, event)))
        match_context_add(&stream->context, event, stream->source, place, matches);
    return false;
}

static bool take_held(struct event_stream *stream, struct event_queue *queue, bool all,
                      struct event *event)
{
    free(stream->given);
    stream->given = event_queue_take(queue, all);
    if (stream->given) {
        *event = stream->given->event;
        stream->source = stream->given->source;
    }
    return stream->given;
}

/* False once nothing more can be given before `due`. */
__attribute__((noinline)) static bool next_with_history(struct event_stream *stream,
                                                        struct event *event)
{
    for (;;) {
        bool is_due = stream->due != NEXT_EVENT;
        if (take_held(stream, &stream->context.chosen, is_due && !stream->slow.chosen.heap.count,
                      event))
            return true;
        if (take_held(stream, &stream->slow.chosen, is_due, event)) {
            if (choose(stream, event, stream->given->place))
                return true;
        } else if (is_due) {
            return false;
        } else if (read_event(stream, event)) {
            stream->saw_marker |= event->kind == EVENT_ENTER;
            if (stream->has_slower)
                slow_calls_add(&stream->slow, event, stream->source, stream->progress.events);
            else
                choose(stream, event, stream->progress.events);
        }
    }
}

static inline bool next_plainly(struct event_stream *stream, struct event *event)
{
    while (stream->due == NEXT_EVENT)
        if (read_event(stream, event) && event_filter_accepts(&stream->filter, event))
            return true;
    return false;
}

enum next event_stream_next(struct event_stream *stream, struct event *event)
{
    if (stream->removed.heap.count && take_held(stream, &stream->removed, true, event))
        return NEXT_EVENT;
    if (event_stream_needs_history(stream) ? next_with_history(stream, event)
                                           : next_plainly(stream, event)) {
        stream->found_record |= event_is_record(event);
        return NEXT_EVENT;
    }
    enum next due = stream->due;
    stream->due = due == NEXT_END ? NEXT_END : NEXT_EVENT;
    return due;
}

void event_stream_commit(struct event_stream *stream, bool is_final)
{
    if (!stream->cursor.has_moved || stream->removed.heap.count || stream->status != STATUS_DONE ||
        (!is_final && monotonic_ms() - stream->saved_ms < SAVE_EVERY_MS))
        return;
    stream->status = cursor_save(&stream->cursor);
    stream->saved_ms = monotonic_ms();
}
