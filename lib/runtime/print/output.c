#include "lib/runtime/print/output.h"

#include <errno.h>
#include <stdarg.h>

#include "lib/os/channel.h"
#include "lib/os/folder.h"
#include "lib/os/memory.h"
#include "lib/os/process.h"
#include "lib/printf/escape.h"
#include "lib/printf/journal.h"
#include "lib/printf/libc_format.h"
#include "lib/printf/number.h"

enum {
    SYSLOG_USER_FACILITY = 1 << 3,
    DATAGRAM_TEXT_MAX = 96 * 1024, /* well within a socket's default buffer */
};

enum destination_kind { TO_STDERR, TO_STDOUT, TO_FILE, TO_SYSLOG, TO_JOURNAL };

/* Threads read one without a lock, so it is never changed or freed; it is reused if chosen again.
 */
struct output_place {
    struct output_place *older;
    enum destination_kind kind;
    char path[WAKE_PATH_MAX];
};

struct sink_slot {
    _Atomic(wake_output_sink *) function;
    _Atomic(void *) context;
};

/*
 * A sink is two words that must change together. The setter fills the slot that is not in use, and
 * then counts the change. A reader who sees the same count before and after has read a whole pair.
 * With two slots no reader waits for a setter, which a fork may have left behind.
 */
struct wake_output {
    _Atomic(struct output_place *) current, known; /* no `current` is stderr */
    struct wake_channel file, socket;
    atomic_bool stalled, warned;
    atomic_size_t sink_changes;
    struct sink_slot sinks[2];
};

struct wake_output *wake_output_create(void)
{
    return wake_map_pages(sizeof(struct wake_output));
}

/* The socket that "NAME" or "NAME:PATH" means; NULL if `where` is neither. */
static const char *socket_named(const char *where, const char *name, const char *usual)
{
    size_t length = strlen(name);
    if (strncmp(where, name, length) != 0 || (where[length] && where[length] != ':'))
        return NULL;
    return where[length] ? where + length + 1 : usual;
}

/* Absolute, so that it means the same after chdir. */
static int set_destination_path(struct output_place *destination, const char *path)
{
    char *end = destination->path;
    if (!*path)
        return -ENOENT;
    if (*path != '/') {
        int error = wake_working_folder(destination->path, sizeof destination->path - 1);
        if (error)
            return error;
        end += strlen(end);
        *end++ = '/';
    }
    size_t size = strlen(path) + 1;
    if (size > sizeof destination->path - (size_t)(end - destination->path))
        return -ENAMETOOLONG;
    memcpy(end, path, size);
    return 0;
}

static int open_destination(struct wake_output *output, struct output_place *destination,
                            const char *where)
{
    if (strcmp(where, "stderr") == 0 || strcmp(where, "stdout") == 0) {
        destination->kind = strcmp(where, "stderr") == 0 ? TO_STDERR : TO_STDOUT;
        return 0;
    }
    const char *syslog = socket_named(where, "syslog", WAKE_SYSLOG_SOCKET);
    const char *journal = socket_named(where, "journal", WAKE_JOURNAL_SOCKET);
    const char *socket = syslog ? syslog : journal;
    int error = set_destination_path(destination, socket ? socket : where);
    if (error)
        return error;
    if (socket) {
        destination->kind = syslog ? TO_SYSLOG : TO_JOURNAL;
        return wake_channel_connect(&output->socket, destination->path);
    }
    destination->kind = TO_FILE;
    return wake_channel_open_file(&output->file, destination->path);
}

/* Takes `fresh`, and returns it or its equal. */
static struct output_place *remember_destination(struct wake_output *output,
                                                 struct output_place *fresh)
{
    fresh->older = atomic_load(&output->known);
    for (struct output_place *known = fresh->older; known; known = known->older) {
        if (known->kind == fresh->kind && strcmp(known->path, fresh->path) == 0) {
            wake_unmap(fresh, sizeof *fresh);
            return known;
        }
    }
    while (!atomic_compare_exchange_weak(&output->known, &fresh->older, fresh))
        continue;
    return fresh;
}

int wake_output_choose(struct wake_output *output, const char *where)
{
    struct output_place *destination = wake_map_pages(sizeof *destination);
    if (!destination)
        return -ENOMEM;
    int result = open_destination(output, destination, *where ? where : "stderr");
    if (result < 0) {
        wake_unmap(destination, sizeof *destination);
        return result;
    }
    atomic_store(&output->current, remember_destination(output, destination));
    atomic_store(&output->stalled, false);
    atomic_store(&output->warned, false);
    return 0;
}

void wake_output_set_sink(struct wake_output *output, wake_output_sink *sink, void *context)
{
    size_t changes = atomic_load(&output->sink_changes) + 1;
    atomic_store(&output->sinks[changes % 2].function, sink);
    atomic_store(&output->sinks[changes % 2].context, context);
    atomic_store(&output->sink_changes, changes);
}

static wake_output_sink *current_sink(struct wake_output *output, void **context)
{
    for (;;) {
        size_t changes = atomic_load(&output->sink_changes);
        wake_output_sink *sink = atomic_load(&output->sinks[changes % 2].function);
        *context = atomic_load(&output->sinks[changes % 2].context);
        if (atomic_load(&output->sink_changes) == changes)
            return sink;
    }
}

static size_t fit_in_datagram(size_t length)
{
    return length < DATAGRAM_TEXT_MAX ? length : DATAGRAM_TEXT_MAX;
}

static void compose_for_syslog(struct wake_buffer *out, const struct wake_entry *entry,
                               const char *line, size_t length)
{
    wake_buffer_add_char(out, '<');
    wake_add_decimal(out, SYSLOG_USER_FACILITY | wake_syslog_severity(entry->site->level));
    wake_buffer_add_char(out, '>');
    wake_add_escaped(out, wake_program_name(), strlen(wake_program_name()));
    wake_buffer_add_char(out, '[');
    wake_add_decimal(out, entry->pid);
    wake_buffer_add_text(out, "]: ");
    wake_buffer_add(out, line, fit_in_datagram(length ? length - 1 : 0));
}

static void compose_for_journal(struct wake_buffer *out, const struct wake_entry *entry)
{
    const struct wake_site_info *site = entry->site;
    char space[256];
    WAKE_SCOPED_BUFFER message = WAKE_BUFFER_IN(space);
    wake_render_message(&message, entry);
    wake_journal_add(out, "MESSAGE", message.data, fit_in_datagram(message.length));
    wake_journal_add_number(out, "PRIORITY", wake_syslog_severity(site->level));
    wake_journal_add_text(out, "SYSLOG_IDENTIFIER", wake_program_name());
    wake_journal_add_number(out, "SYSLOG_PID", entry->pid);
    wake_journal_add_number(out, "TID", entry->tid);
    wake_journal_add_text(out, "CODE_FILE", site->file);
    wake_journal_add_number(out, "CODE_LINE", site->line);
    wake_journal_add_text(out, "CODE_FUNC", site->func);
    wake_journal_add_text(out, "WAKELOG_MODULE", site->module);
    wake_journal_add_text(out, "WAKELOG_LEVEL", wake_level_name(site->level));
}

/* Not inlined, so that other outputs do not pay for its stack. */
__attribute__((noinline)) static int send_to_daemon(struct wake_output *output,
                                                    const struct output_place *to,
                                                    const struct wake_entry *entry,
                                                    const char *line, size_t length)
{
    char space[512];
    WAKE_SCOPED_BUFFER datagram = WAKE_BUFFER_IN(space);
    if (to->kind == TO_SYSLOG)
        compose_for_syslog(&datagram, entry, line, length);
    else
        compose_for_journal(&datagram, entry);
    if (datagram.failed)
        return -ENOMEM;
    return wake_channel_send(&output->socket, to->path, datagram.data, datagram.length,
                             &output->stalled);
}

static int append_to_file(struct wake_output *output, const struct output_place *to,
                          const char *line, size_t length)
{
    int fd = wake_channel_file(&output->file, to->path);
    return fd < 0 ? fd : wake_write_quietly(fd, line, length, &output->stalled);
}

__attribute__((noinline)) static void warn_of_lost_lines(const struct output_place *to, int error)
{
    char space[80];
    WAKE_SCOPED_BUFFER reason = WAKE_BUFFER_IN(space);
    wake_add_error(&reason, error, &(struct wake_format_spec){.precision = WAKE_ABSENT});
    wake_warn("cannot print to ", to->path, ": ",
              error == EAGAIN ? "its reader has stalled" : wake_buffer_text(&reason), NULL);
}

void wake_output_write(struct wake_output *output, const struct wake_entry *entry, const char *line,
                       size_t length)
{
    void *context;
    wake_output_sink *sink = current_sink(output, &context);
    if (sink) {
        sink(context, entry->site->level, line, length);
        return;
    }
    const struct output_place *to = atomic_load(&output->current);
    if (!to || to->kind == TO_STDERR || to->kind == TO_STDOUT) {
        int fd = to && to->kind == TO_STDOUT ? WAKE_STDOUT : WAKE_STDERR;
        wake_write_quietly(fd, line, length, &output->stalled);
        return;
    }
    int error = to->kind == TO_FILE ? append_to_file(output, to, line, length)
                                    : send_to_daemon(output, to, entry, line, length);
    if (error && !atomic_exchange(&output->warned, true))
        warn_of_lost_lines(to, -error);
}

void wake_warn(const char *text, ...)
{
    int saved = errno;
    char space[256];
    WAKE_SCOPED_BUFFER line = WAKE_BUFFER_IN(space);
    wake_buffer_add_text(&line, "wakelog: ");
    va_list rest;
    va_start(rest, text);
    for (; text; text = va_arg(rest, const char *))
        wake_add_escaped(&line, text, strlen(text));
    va_end(rest);
    wake_buffer_add_char(&line, '\n');
    atomic_bool stalled = false;
    wake_write_quietly(WAKE_STDERR, line.data, line.length, &stalled);
    errno = saved;
}
