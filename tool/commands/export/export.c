#include <signal.h>
#include <stdlib.h>

#include "tool/base/interrupt.h"
#include "tool/cli/output_file.h"
#include "tool/cli/stream/event_stream.h"
#include "tool/export/exporter.h"

enum { WRITE_SIZE = 1 << 16 };

struct export_job {
    const struct exporter *exporter;
    void *state;
    struct event_stream *stream;
    struct output_file output;
    struct wake_buffer pending, message;
    uint64_t last_ns;
};

static const struct exporter *find_exporter(const char *name)
{
    static const struct exporter *const all[] = {&perfetto_exporter, &journal_exporter,
                                                 &otlp_exporter, NULL};
    const struct exporter *const *exporter = all;
    while (*exporter && !(name && strcmp((*exporter)->name, name) == 0))
        exporter++;
    return *exporter;
}

static void run_step(struct export_job *job, void (*step)(void *, struct wake_buffer *))
{
    if (step)
        step(job->state, &job->pending);
    output_write(&job->output, &job->pending);
}

static void export_event(struct export_job *job, struct event *event)
{
    struct target *source = job->stream->source;
    job->message.length = 0;
    if (!event_add_message(&job->message, event)) {
        report_damage(source, "a record of %s:%u in thread %u does not fit its format",
                      event->site->info.file, event->site->info.line, event->entry.tid);
        return;
    }
    if (!event->entry.ns)
        event->entry.ns = job->last_ns ? job->last_ns : source->program.start_ns;
    if (!event->host)
        event->host = source->program.host;
    job->last_ns = event->entry.ns;

    struct export_item item = {.event = event,
                               .program = target_program_name(source, event),
                               .message = wake_buffer_text(&job->message),
                               .length = job->message.length};
    job->exporter->add(job->state, &job->pending, &item);
    job->pending.failed |= job->message.failed;
    if (job->pending.length >= WRITE_SIZE)
        output_write(&job->output, &job->pending);
}

static void export_events(struct export_job *job)
{
    struct event_stream *stream = job->stream;
    stream->progress = progress_begin(&stream->merge, job->output.fd, !stream->reading.follow);
    struct event event;
    for (enum next next;
         !job->output.error && (next = event_stream_next(stream, &event)) != NEXT_END;) {
        if (next == NEXT_EVENT) {
            export_event(job, &event);
        } else if (stream->reading.follow) {
            run_step(job, job->exporter->pause);
            if (!job->output.error)
                event_stream_commit(stream, false);
        }
    }
    progress_end(&stream->progress);
}

/* A signal is how a follower or a cursor is meant to stop; any other export is cut short by it. */
static enum status write_export(struct export_job *job)
{
    job->state = must_allocate(1, job->exporter->state_size + 1);
    run_step(job, job->exporter->begin);
    export_events(job);
    int cut_by = job->stream->reading.follow || job->stream->cursor.path ? 0 : interrupt_caught();
    run_step(job, job->exporter->end);
    free(job->state);
    wake_buffer_free(&job->pending);
    wake_buffer_free(&job->message);
    enum status status = output_close(&job->output, !cut_by);
    if (cut_by)
        raise(cut_by);
    if (status == STATUS_DONE && !job->output.error)
        event_stream_commit(job->stream, true);
    return status;
}

static int run_export(const struct arguments *arguments)
{
    SCOPED_EVENT_STREAM stream = {.times_calls = true};
    struct export_job job = {.exporter = find_exporter(option_value(arguments, "to")),
                             .stream = &stream};
    if (!job.exporter)
        return report(STATUS_REFUSED, "export needs a format: --to perfetto, journal or otlp");

    const char *path = option_value(arguments, "output");
    enum status status = event_stream_parse(&stream, arguments, true);
    bool follow = stream.reading.follow;
    if (status == STATUS_DONE && path && follow && stream.cursor.path)
        return report(STATUS_REFUSED, "with -f and --cursor, -o would replace what the last run "
                                      "wrote; append with >> instead");
    if (status == STATUS_DONE)
        status = event_stream_open(&stream, arguments);
    if (status != STATUS_DONE)
        return status;

    if (path || follow)
        interrupt_catch();
    status = output_open(&job.output, path, follow);
    if (status != STATUS_DONE)
        return status;
    status = write_export(&job);
    return event_stream_status(&stream, status, !job.output.error);
}

static const struct command_option options[] = {
    {"to", 0, "perfetto|journal|otlp", "the format; required"},
    {"output", 'o', "FILE", "write to this file, not to standard output"},
    FOLLOW_OPTIONS,
    EVENT_STREAM_OPTIONS,
    {0},
};

const struct command export_command = {
    .name = "export",
    .operands = "--to FORMAT [TARGET...]",
    .summary = "convert records for Perfetto, the journal or OpenTelemetry",
    .details = "Takes the same targets and filters as show, and merges several by time. With no\n"
               "TARGET it takes the newest trace. Notices, such as losses, are exported too.\n"
               "\n"
               "Formats:\n"
               "  perfetto   JSON trace events: markers as slices, records as instants\n"
               "  journal    the Journal Export Format, for systemd-journal-remote\n"
               "  otlp       OTLP/JSON logs, one request of less than 1 MiB on each line\n"
               "\n"
               "The file of -o appears whole or not at all, and only its owner can read it.\n"
               "With -f it grows in place, and an interrupt finishes it properly. A file\n"
               "that could be a target, such as a trace or an archive, is never overwritten.\n"
               "\n"
               "Markers are off until a rule such as 'level trace +r' switches them on.\n"
               "\n"
               "Examples:\n"
               "  wakelog export --to perfetto -o run.json run.wakez\n"
               "  wakelog export --to journal app | systemd-journal-remote -o app.journal -\n"
               "  wakelog export --to otlp -f -o app.jsonl app\n",
    .options = options,
    .max_operands = SIZE_MAX,
    .run = run_export,
};
