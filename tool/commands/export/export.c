#include <signal.h>
#include <stdlib.h>

#include "tool/base/clock.h"
#include "tool/base/interrupt.h"
#include "tool/cli/event_filter.h"
#include "tool/cli/output_file.h"
#include "tool/cli/progress.h"
#include "tool/export/exporter.h"

enum { WRITE_SIZE = 1 << 16 };

struct export_job {
    const struct exporter *exporter;
    void *state;
    struct merge *merge;
    struct event_filter *filter;
    struct output_file output;
    struct wake_buffer pending, message;
    uint64_t last_ns;
    bool follow, found_record;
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
    struct target *source = job->merge->source;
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
    job->found_record |= event_is_record(event);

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
    SCOPED_PROGRESS progress = progress_begin(job->merge, job->output.fd, !job->follow);
    struct event event;
    enum next next;
    while (!job->output.error && !interrupt_caught() &&
           (next = merge_next(job->merge, &event)) != NEXT_END) {
        if (next == NEXT_EVENT) {
            progress_step(&progress);
            if (event_filter_accepts(job->filter, &event))
                export_event(job, &event);
        }
        if (next == NEXT_EVENT && progress.events % EVENTS_BETWEEN_PAUSES != 0)
            continue;
        if (job->follow)
            run_step(job, job->exporter->pause);
        uint64_t reached_ns = next == NEXT_IDLE ? wall_clock_ns() : event.entry.ns;
        if (event_filter_is_over(job->filter, reached_ns, job->follow))
            return;
    }
}

/* A signal is how a follower is meant to end; any other export is cut short by it. */
static enum status write_export(struct export_job *job)
{
    job->state = must_allocate(1, job->exporter->state_size + 1);
    run_step(job, job->exporter->begin);
    export_events(job);
    int cut_by = job->follow ? 0 : interrupt_caught();
    run_step(job, job->exporter->end);
    free(job->state);
    wake_buffer_free(&job->pending);
    wake_buffer_free(&job->message);
    enum status status = output_close(&job->output, !cut_by);
    if (cut_by)
        raise(cut_by);
    return status;
}

static int run_export(const struct arguments *arguments)
{
    SCOPED_TARGETS targets = {0};
    SCOPED_EVENT_FILTER filter = {0};
    SCOPED_MERGE merge = {0};
    struct export_job job = {.exporter = find_exporter(option_value(arguments, "to")),
                             .merge = &merge,
                             .filter = &filter,
                             .follow = option_given(arguments, "follow")};
    if (!job.exporter)
        return report(STATUS_REFUSED, "export needs a format: --to perfetto, journal or otlp");

    enum status status = event_filter_parse(&filter, arguments);
    if (status == STATUS_DONE)
        status = targets_add_all(&targets, arguments->operands, arguments->count);
    if (status == STATUS_DONE)
        status = merge_start(&merge, &targets,
                             &(struct reading){.follow = job.follow, .since_ns = filter.since_ns});
    if (status == STATUS_DONE && !job.follow)
        status = event_filter_check_sites(&filter, &targets);
    if (status != STATUS_DONE)
        return status;

    const char *path = option_value(arguments, "output");
    if (path || job.follow)
        interrupt_catch();
    status = output_open(&job.output, path, job.follow);
    if (status == STATUS_DONE)
        status = targets_status(&targets, write_export(&job));
    if (status == STATUS_DONE && !job.found_record && !job.output.error)
        return event_filter_explain_nothing(&filter, &targets);
    return status;
}

static const struct command_option options[] = {
    {"to", 0, "perfetto|journal|otlp", "the format; required"},
    {"output", 'o', "FILE", "write to this file, not to standard output"},
    {"follow", 'f', NULL, "go on exporting records as they come, until the program ends"},
    EVENT_FILTER_OPTIONS,
    {0},
};

const struct command export_command = {
    .name = "export",
    .operands = "--to FORMAT [TARGET...]",
    .summary = "convert records for Perfetto, the journal or OpenTelemetry",
    .details = "Takes the same targets and filters as show, and merges several by time. With no\n"
               "TARGET it takes the newest trace. Notices of loss, rules and the end go along.\n"
               "\n"
               "Formats:\n"
               "  perfetto   JSON trace events: markers as slices, records as instants\n"
               "  journal    the Journal Export Format, for systemd-journal-remote\n"
               "  otlp       OTLP/JSON logs, one request of about 2 MiB at most on each line\n"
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
