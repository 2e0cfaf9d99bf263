/*
 * The events that a reading command is asked for: its targets, merged and filtered.
 *
 *   merge -> --cursor -> durations -> --slower -> the filter -> -A, -B and -C -> the command
 *
 * A command lists EVENT_STREAM_OPTIONS, and perhaps FOLLOW_OPTIONS, and so takes them all.
 */
#ifndef WAKE_TOOL_CLI_STREAM_EVENT_STREAM_H
#define WAKE_TOOL_CLI_STREAM_EVENT_STREAM_H

#include "tool/cli/event_filter.h"
#include "tool/cli/progress.h"
#include "tool/cli/stream/context.h"
#include "tool/cli/stream/cursor.h"
#include "tool/cli/stream/slow_calls.h"
#include "tool/cli/stream/watch.h"
#include "tool/model/calls.h"

// clang-format off
#define EVENT_STREAM_OPTIONS                                                                \
    EVENT_FILTER_OPTIONS,                                                                   \
    {"after-context", 'A', "N", "also N records of the same thread after each match"},      \
    {"before-context", 'B', "N", "also N records of the same thread before each match"},    \
    {"context", 'C', "N", "both of those"},                                                 \
    {"slower", 0, "DURATION", "only calls that took this long, with what they logged"}
#define FOLLOW_OPTIONS                                                                      \
    {"follow", 'f', NULL, "go on with records as they come, until the program ends"},       \
    {"follow-name", 'F', NULL, "as -f, but also across restarts of the program"},           \
    {"cursor", 0, "FILE", "go on from the place kept in this file, and keep the new one"}
// clang-format on

/* All zero at first. A command may change `reading` and `times_calls` before it starts. */
struct event_stream {
    struct reading reading;
    bool times_calls; /* exits get their duration */
    struct targets targets;
    struct event_filter filter;
    struct progress progress;

    struct target *source; /* of the last event */
    uint64_t records_read; /* since the start, whether or not they passed */
    bool found_record, is_caught_up;

    struct merge merge;
    struct watch watch;
    struct cursor cursor;
    struct open_calls calls;
    struct slow_calls slow;
    struct match_context context;
    bool has_slower, has_context, keeps_place, saw_marker;
    struct event_queue removed; /* losses of files that went before the cursor had read them */
    struct held_event *given;
    enum next due; /* unless NEXT_EVENT: to be returned once the queues are empty */
    uint64_t opened_ns, asked_ns, saved_ms;
    enum status status;
};

#define SCOPED_EVENT_STREAM __attribute__((cleanup(event_stream_close))) struct event_stream

/* These report their own errors. The first reads the options, and the second opens the targets. */
enum status event_stream_parse(struct event_stream *stream, const struct arguments *arguments,
                               bool can_follow);
enum status event_stream_open(struct event_stream *stream, const struct arguments *arguments);
/* Reads from the beginning again. Not with --cursor. */
enum status event_stream_rewind(struct event_stream *stream);
void event_stream_close(struct event_stream *stream);

/*
 * The event lasts until the next call. NEXT_IDLE comes when following or with --cursor. It is the
 * moment to flush, and then to call event_stream_commit. A caught interrupt gives NEXT_END.
 */
enum next event_stream_next(struct event_stream *stream, struct event *event);
/* Says that all events so far are written, so that --cursor may move. The last call `is_final`. */
void event_stream_commit(struct event_stream *stream, bool is_final);

/* The exit status, given that of the output. `was_read` is false if its reader left early. */
enum status event_stream_status(const struct event_stream *stream, enum status output,
                                bool was_read);

/* For its own files: begins to read the targets from this index on. */
enum status event_stream_add_from(struct event_stream *stream, size_t first);

/* Whether choosing a record may need any of those before it. */
static inline bool event_stream_needs_history(const struct event_stream *stream)
{
    return stream->has_slower || stream->has_context;
}

#endif
