/* An event stream's options, targets and exit status. */
#include <stdlib.h>

#include "lib/os/clock.h"
#include "tool/base/count.h"
#include "tool/base/interrupt.h"
#include "tool/base/time_parse.h"
#include "tool/cli/stream/event_stream.h"

static bool parse_context(const struct arguments *arguments, const char *option, uint64_t *count)
{
    const char *text = option_value(arguments, option);
    if (!text || parse_count(text, strlen(text), UINT64_MAX, count))
        return true;
    report(STATUS_REFUSED, "--%s '%s': give a number of records", option, text);
    return false;
}

static enum status parse_history_options(struct event_stream *stream,
                                         const struct arguments *arguments)
{
    struct match_context *context = &stream->context;
    if (!parse_context(arguments, "context", &context->before))
        return STATUS_REFUSED;
    context->after = context->before;
    if (!parse_context(arguments, "before-context", &context->before) ||
        !parse_context(arguments, "after-context", &context->after))
        return STATUS_REFUSED;
    stream->has_context = context->before || context->after;

    const char *slower = option_value(arguments, "slower");
    stream->has_slower = slower != NULL;
    if (slower && !duration_parse(slower, &stream->slow.least_ns))
        return report(STATUS_REFUSED, "--slower '%s': give a length of time, such as 10ms", slower);
    return STATUS_DONE;
}

/* Tells the targets what they may skip. */
static void describe_reading(struct event_stream *stream)
{
    struct reading *reading = &stream->reading;
    struct event_filter *filter = &stream->filter;
    /* A cursor must pass the records that are left out too. */
    if (stream->cursor.path)
        return;
    filter->wants_entries = stream->times_calls;
    event_filter_guide(filter, reading);
    if (event_stream_needs_history(stream))
        reading->wants_site = NULL;
    /* A slow call may have begun before --since, and ended after --until. */
    if (!stream->has_slower) {
        reading->since_ns = filter->since_ns;
        reading->until_ns = filter->until_ns == UINT64_MAX ? 0 : filter->until_ns;
    }
}

enum status event_stream_parse(struct event_stream *stream, const struct arguments *arguments,
                               bool can_follow)
{
    stream->opened_ns = wake_wall_ns();
    enum status status = event_filter_parse(&stream->filter, arguments);
    if (status == STATUS_DONE)
        status = parse_history_options(stream, arguments);
    if (status != STATUS_DONE)
        return status;
    if (!can_follow)
        return STATUS_DONE;
    stream->watch.follows_names = option_given(arguments, "follow-name");
    stream->reading.follow = stream->watch.follows_names || option_given(arguments, "follow");
    stream->cursor.path = option_value(arguments, "cursor");
    if (stream->cursor.path && event_stream_needs_history(stream))
        return report(STATUS_REFUSED, "--cursor does not go with -A, -B, -C or --slower, which "
                                      "depend on records before its place");
    return STATUS_DONE;
}

static void forget_events(struct event_stream *stream)
{
    free(stream->given);
    stream->given = NULL;
    match_context_clear(&stream->context);
    slow_calls_clear(&stream->slow);
    event_queue_free(&stream->removed);
    open_calls_free(&stream->calls);
    merge_free(&stream->merge);
    cursor_free(&stream->cursor);
}

static void note_removed_files(struct event_stream *stream, struct target *target)
{
    struct event loss;
    if (cursor_pass_removed(&stream->cursor, target, &loss))
        event_queue_add(&stream->removed, event_hold(&loss, target, 0));
}

enum status event_stream_add_from(struct event_stream *stream, size_t first)
{
    enum status status = STATUS_DONE;
    for (size_t i = first; i < stream->targets.count && status == STATUS_DONE; i++) {
        struct target *target = stream->targets.items[i];
        struct reading reading = stream->reading;
        reading.tail = first ? 0 : reading.tail;
        if (stream->keeps_place)
            status = cursor_begin(&stream->cursor, target, &reading);
        if (status == STATUS_DONE && stream->cursor.path)
            note_removed_files(stream, target);
        if (status == STATUS_DONE)
            status = merge_add(&stream->merge, target, &reading);
    }
    return status;
}

static enum status start_reading(struct event_stream *stream)
{
    stream->merge.targets = &stream->targets;
    stream->records_read = 0;
    stream->due = NEXT_EVENT;
    stream->asked_ns = wake_wall_ns();
    enum status status = event_stream_add_from(stream, 0);
    /* What comes later is new, and so wanted whole. */
    if (stream->reading.follow && !stream->targets.count)
        stream->reading.tail = 0;
    return status;
}

enum status event_stream_rewind(struct event_stream *stream)
{
    forget_events(stream);
    return start_reading(stream);
}

enum status event_stream_open(struct event_stream *stream, const struct arguments *arguments)
{
    const char *cursor = stream->cursor.path;
    describe_reading(stream);
    stream->watch.follows = stream->reading.follow;
    stream->watch.wants_every_run = cursor != NULL;
    enum status status =
        watch_start(&stream->watch, &stream->targets, arguments->operands, arguments->count);
    /* A watched archive that is continued later is opened again. */
    stream->keeps_place = cursor || stream->watch.path_count;
    if (status == STATUS_DONE && cursor) {
        status = cursor_load(&stream->cursor, cursor);
        interrupt_catch();
    }
    if (status == STATUS_DONE)
        status = start_reading(stream);
    if (status == STATUS_DONE && !stream->reading.follow)
        status = event_filter_check_sites(&stream->filter, &stream->targets);
    return status;
}

void event_stream_close(struct event_stream *stream)
{
    progress_end(&stream->progress);
    forget_events(stream);
    watch_free(&stream->watch);
    event_filter_free(&stream->filter);
    targets_close(&stream->targets);
}

enum status event_stream_status(const struct event_stream *stream, enum status output,
                                bool was_read)
{
    enum status status =
        targets_status(&stream->targets, output != STATUS_DONE ? output : stream->status);
    if (status != STATUS_DONE || stream->found_record || !was_read || stream->keeps_place ||
        stream->watch.follows_names)
        return status;
    if (stream->has_slower && !stream->saw_marker)
        return report(STATUS_NO_MATCH, "--slower found no markers; they are off until a rule such "
                                       "as 'level trace +r' switches them on");
    return event_filter_explain_nothing(&stream->filter, &stream->targets);
}
