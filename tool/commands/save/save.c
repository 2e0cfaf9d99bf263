#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tool/cli/binary_options.h"
#include "tool/cli/output_file.h"
#include "tool/cli/stream/event_stream.h"
#include "tool/commands/save/saved_runs.h"
#include "tool/sources/archive/archive.h"
#include "tool/sources/core/core.h"

static enum status open_output(struct output_file *output, const struct arguments *arguments)
{
    const char *path = option_value(arguments, "output");
    struct stat file;
    if (!path)
        return report(STATUS_REFUSED, "save needs -o FILE, the archive to write");
    if (strcmp(path, "-") == 0 && isatty(STDOUT_FILENO))
        return report(STATUS_REFUSED, "an archive is no text; give -o a file, or use a pipe");
    if (!option_given(arguments, "force") && strcmp(path, "-") != 0 && stat(path, &file) == 0 &&
        S_ISREG(file.st_mode) && file.st_size)
        return report(STATUS_REFUSED, "%s exists; --force overwrites it", path);
    return output_replace(output, path, &archive_kind);
}

static void add_sites(struct archive_writer *writer, const struct targets *targets)
{
    for (size_t i = 0; i < targets->count; i++) {
        struct target *target = targets->items[i];
        struct site_list list = {0};
        bool is_bare_core = target->kind == &core_kind && !core_has_trace(target);
        if (target->kind->sites && !is_bare_core &&
            target->kind->sites(target, &list) == STATUS_DONE)
            archive_add_sites(writer, &list);
    }
}

static void add_events(struct archive_writer *writer, struct event_stream *stream,
                       struct saved_runs *saved)
{
    struct event_writer events;
    event_writer_open(&events, writer);
    for (struct event event; event_stream_next(stream, &event) == NEXT_EVENT;)
        event_writer_add(&events, &event, saved_runs_place(saved, stream->source, &event));
    event_writer_close(&events);
}

static enum status write_archive(struct event_stream *stream, const struct arguments *arguments,
                                 const struct output_file *output,
                                 const struct binary_search *search)
{
    struct archive_writer *writer;
    struct saved_runs saved;
    if (archive_create(&(struct archive_options){.path = output->name, .descriptor = &output->fd},
                       &writer) != STATUS_DONE)
        return STATUS_REFUSED;
    saved_runs_list(&saved, &stream->targets);
    for (size_t i = 0; i < arguments->count; i++)
        saved_runs_want_stacks(&saved, arguments->operands[i]);
    stream->progress = progress_begin(&stream->merge, output->fd, true);
    add_events(writer, stream, &saved);
    progress_end(&stream->progress);
    add_sites(writer, &stream->targets);
    saved_runs_write(&saved, writer, search);
    saved_runs_free(&saved);
    archive_end(writer);
    return archive_close(writer);
}

static int run_save(const struct arguments *arguments)
{
    SCOPED_EVENT_STREAM stream = {.reading.takes_bare_core = true};
    struct binary_search search;
    struct output_file output;
    enum status status = event_stream_parse(&stream, arguments, false);
    if (status == STATUS_DONE)
        status = binary_options_parse(&search, arguments);
    if (status == STATUS_DONE)
        status = open_output(&output, arguments);
    if (status != STATUS_DONE)
        return status;
    status = event_stream_open(&stream, arguments);
    bool has_begun = status == STATUS_DONE;
    if (has_begun)
        status =
            event_stream_status(&stream, write_archive(&stream, arguments, &output, &search), true);
    enum status closed =
        output_close(&output, has_begun && (status == STATUS_DONE || status == STATUS_DAMAGED));
    return (int)(closed != STATUS_DONE ? closed : status);
}

static const struct command_option options[] = {
    {"output", 'o', "FILE", "the archive to write, or - for standard output"},
    {"force", 0, NULL, "overwrite FILE"},
    EVENT_STREAM_OPTIONS,
    BINARY_OPTIONS,
    {0},
};

const struct command save_command = {
    .name = "save",
    .operands = "[TARGET...] -o FILE",
    .summary = "put what targets hold now into one archive that reads anywhere",
    .details = "Takes the same targets and filters as show: running or ended programs, cores,\n"
               "archives, folders and the kernel. FILE gets their records, sites and states, and\n"
               "their stacks with the names and lines already looked up. So show, list and\n"
               "postmortem read it whole on a machine that has none of the binaries.\n"
               "\n"
               "Stack memory is left out, but the registers of a crashed thread are kept. With\n"
               "the pid of a live process, save stops it for a moment to take all its stacks.\n"
               "\n"
               "FILE appears whole or not at all, and only you can read it.\n"
               "\n"
               "Examples:\n"
               "  wakelog save -o crash.wakez\n"
               "  wakelog save nginx ./core --since 5m -o incident.wakez\n"
               "  wakelog save app --match 'if conn==813' -o - | ssh host 'cat >conn.wakez'\n",
    .options = options,
    .max_operands = SIZE_MAX,
    .run = run_save,
};
