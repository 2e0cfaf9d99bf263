#include "tool/commands/show/printer.h"

#include <errno.h>
#include <time.h>
#include <unistd.h>

#include "lib/os/clock.h"
#include "lib/printf/calendar.h"
#include "lib/printf/escape.h"
#include "tool/base/local_zone.h"

enum { WRITE_SIZE = 240 * 1024 };

enum status printer_set_format(struct printer *printer, const char *text)
{
    static const enum style styles[] = {[WAKE_LINE_USUAL] = STYLE_LINES,
                                        [WAKE_LINE_JSON] = STYLE_JSON,
                                        [WAKE_LINE_PIECES] = STYLE_FORMAT};
    WAKE_SCOPED_BUFFER complaint = {0};
    if (!wake_line_format_parse(&printer->format, text, &complaint))
        return report(STATUS_REFUSED, "--format: %s", wake_buffer_text(&complaint));
    printer->style = styles[printer->format.style];
    return STATUS_DONE;
}

static bool add_line(struct printer *printer, struct wake_buffer *out, const struct event *event)
{
    if (printer->style == STYLE_TREE && event_is_record(event))
        return tree_add_line(&printer->tree, out, event, &printer->stamp);
    return event_add_line(out, event, &printer->stamp);
}

/* Each line by itself, since a pager may start its screen at any of them. */
static void add_in_colour(struct wake_buffer *out, const char *colour, const char *text,
                          const char *end)
{
    while (text < end) {
        const char *newline = memchr(text, '\n', (size_t)(end - text));
        wake_buffer_add_text(out, colour);
        wake_buffer_add(out, text, (size_t)((newline ? newline : end) - text));
        wake_buffer_add_text(out, *colour ? "\033[m" : "");
        wake_buffer_add_text(out, newline ? "\n" : "");
        text = newline ? newline + 1 : end;
    }
}

static const char *colour_of(const struct event *event)
{
    if (!event_is_record(event))
        return "\033[36m";
    static const char *const colours[] = {"", "\033[1;31m", "\033[33m", "\033[32m"};
    unsigned level = event->site->info.level;
    return level <= WAKE_LEVEL_INFO ? colours[level] : "";
}

__attribute__((noinline)) static bool add_coloured_line(struct printer *printer,
                                                        const struct event *event)
{
    char space[8192];
    WAKE_SCOPED_BUFFER line = WAKE_BUFFER_IN(space);
    bool fits = add_line(printer, &line, event);
    const char *rest = line.data + (event_is_record(event) ? printer->stamp.length : 0);
    add_in_colour(&printer->pending, "\033[2m", line.data, rest);
    add_in_colour(&printer->pending, colour_of(event), rest, line.data + line.length);
    printer->pending.failed |= line.failed;
    return fits;
}

__attribute__((noinline)) static bool add_bare(struct printer *printer, const struct event *event)
{
    if (event->kind == EVENT_LOST || event->kind == EVENT_LIMITED)
        printer->missing += event->count;
    if (!event_is_record(event))
        return true;
    size_t start = printer->pending.length;
    bool fits = event_add_message(&printer->pending, event);
    if (printer->on_terminal)
        wake_escape_lines(&printer->pending, start);
    wake_buffer_add_char(&printer->pending, '\n');
    return fits;
}

static int32_t utc_offset_at(struct printer *printer, uint64_t ns)
{
    int64_t second = (int64_t)(ns / WAKE_NS_PER_S);
    if (printer->offset_second != (uint64_t)second + 1)
        printer->utc_offset = local_zone_at(second).offset;
    printer->offset_second = (uint64_t)second + 1;
    return printer->utc_offset;
}

/* A notice keeps its usual line, so that no loss goes unseen. */
__attribute__((noinline)) static bool add_formatted(struct printer *printer,
                                                    const struct event *event, struct target *from)
{
    if (!event_is_record(event))
        return add_line(printer, &printer->pending, event);
    struct wake_field_source source = event_fields(event);
    source.program = target_program_name(from, event);
    event_lend_site_text(event, &source);
    int32_t offset = printer->format.has_local_time ? utc_offset_at(printer, event->entry.ns) : 0;
    return wake_line_format_render(&printer->pending, &printer->format, &source, offset);
}

static bool add_in_style(struct printer *printer, const struct event *event, struct target *source)
{
    if (printer->style == STYLE_JSON)
        return json_add_event(&printer->pending, event, target_program_name(source, event),
                              &printer->json_sites);
    if (printer->style == STYLE_FORMAT)
        return add_formatted(printer, event, source);
    if (printer->style == STYLE_BARE)
        return add_bare(printer, event);
    return printer->colour ? add_coloured_line(printer, event)
                           : add_line(printer, &printer->pending, event);
}

/* Rewrites the first stamp of that time, in what was added from `start` on. */
static void make_stamp_local(struct printer *printer, size_t start, uint64_t ns)
{
    static const char pattern[] = WAKE_LOCAL_TIME_PATTERN;
    struct wake_buffer *out = &printer->pending;
    char utc_space[64], local_space[1024];
    WAKE_SCOPED_BUFFER utc = WAKE_BUFFER_IN(utc_space);
    wake_render_time(&utc, ns);
    const char *stamp = memmem(out->data + start, out->length - start, utc.data, utc.length);
    if (!stamp)
        return;
    size_t at = (size_t)(stamp - out->data);
    WAKE_SCOPED_BUFFER local = WAKE_BUFFER_IN(local_space);
    wake_add_time_as(&local, pattern, sizeof pattern - 1, ns, utc_offset_at(printer, ns));
    wake_buffer_add(&local, stamp + utc.length, out->length - at - utc.length);
    out->length = at;
    wake_buffer_add(out, local.data, local.length);
    out->failed |= local.failed;
}

/* A format says for itself which time it wants. */
__attribute__((noinline)) static void make_times_local(struct printer *printer, size_t start,
                                                       const struct event *event)
{
    if (printer->style == STYLE_BARE || (printer->style == STYLE_FORMAT && event_is_record(event)))
        return;
    make_stamp_local(printer, start, event->entry.ns);
    if (event->from_ns)
        make_stamp_local(printer, start, event->from_ns);
}

static inline void add_event(struct printer *printer, const struct event *event,
                             struct target *source)
{
    size_t start = printer->pending.length;
    bool fits = add_in_style(printer, event, source);
    if (fits && printer->in_local_time)
        make_times_local(printer, start, event);
    if (!fits) {
        printer->pending.length = start;
        writer_flush(&printer->writer, &printer->pending);
        report_damage(source, "a record of %s:%u in thread %u does not fit its format",
                      event->site->info.file, event->site->info.line, event->entry.tid);
    } else if (printer->pending.length >= WRITE_SIZE) {
        writer_send(&printer->writer, &printer->pending);
    }
}

__attribute__((noinline)) static void add_held_losses(struct printer *printer)
{
    if (!printer->losses.sum.count)
        return;
    struct event sum = losses_take(&printer->losses);
    add_event(printer, &sum, NULL);
}

/* Programs get each notice as it is. */
__attribute__((noinline)) static void add_notice(struct printer *printer,
                                                 const struct event *notice, struct target *source)
{
    if (printer->style == STYLE_TREE)
        open_calls_add(&printer->tree.calls, notice);
    if (notice->kind == EVENT_LOST && printer->style != STYLE_JSON) {
        losses_add(&printer->losses, notice);
    } else {
        add_held_losses(printer);
        add_event(printer, notice, source);
    }
}

void printer_add(struct printer *printer, const struct event *event, struct target *source)
{
    if (!event_is_record(event)) {
        add_notice(printer, event, source);
        return;
    }
    if (printer->losses.sum.count && losses_are_due(&printer->losses))
        add_held_losses(printer);
    printer->losses.records++;
    add_event(printer, event, source);
}

void printer_flush(struct printer *printer)
{
    add_held_losses(printer);
    writer_flush(&printer->writer, &printer->pending);
}

enum status printer_finish(struct printer *printer)
{
    printer_flush(printer);
    writer_free(&printer->writer);
    wake_buffer_free(&printer->pending);
    tree_free(&printer->tree);
    json_sites_free(&printer->json_sites);
    if (printer->writer.error && printer->writer.error != EPIPE)
        return report(STATUS_REFUSED, "cannot write to standard output: %s",
                      strerror(printer->writer.error));
    /* Bare output has no place for notices, but a person should still hear of gaps. */
    if (printer->style == STYLE_BARE && printer->missing && isatty(STDERR_FILENO))
        report(STATUS_DONE, "%llu records were lost or held back; see show without --bare",
               (unsigned long long)printer->missing);
    return STATUS_DONE;
}
