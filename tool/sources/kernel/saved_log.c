#include "tool/sources/kernel/saved_log.h"
#include "lib/os/clock.h"

#include <stdio.h>
#include <string.h>

enum { KERNEL_CUT = 2048, LINE_START = 256 };

/* journalctl tells of boots and the like between dashes. */
static bool is_aside(const char *line)
{
    return saved_line_is_aside(line) || strncmp(line, "-- ", 3) == 0;
}

static bool starts_record(struct dmesg_style style, const char *line, size_t length)
{
    char start[LINE_START];
    struct kmsg_record record;
    snprintf(start, sizeof start, "%.*s", (int)length, line);
    char *text = saved_line_trim(start);
    return kmsg_record_recognise(text, &record.sequence) || dmesg_line_parse(&style, &record, text);
}

/* The first line may be cut, as by tail -c; then it takes two records to tell. */
bool saved_log_recognise(const unsigned char *head, size_t length)
{
    const char *text = (const char *)head, *end = text + length;
    int records = 0, others = 0;
    if (saved_text_flaw(head, length))
        return false;
    for (const char *next = NULL; text < end && others < 8; text = next) {
        char start[LINE_START];
        next = memchr(text, '\n', (size_t)(end - text));
        next = next ? next + 1 : end;
        snprintf(start, sizeof start, "%.*s", (int)(next - text), text);
        if (starts_record((struct dmesg_style){.saved_ns = wake_wall_ns()}, text,
                          (size_t)(next - text)))
            records++;
        else if (memchr(text, '\0', (size_t)(next - text)))
            return false;
        else
            others += !is_aside(saved_line_trim(start));
        if (records > (others ? 1 : 0))
            return true;
    }
    return false;
}

void saved_log_rewind(struct saved_log *log)
{
    line_reader_rewind(&log->lines);
    log->style = (struct dmesg_style){.saved_ns = log->style.saved_ns};
}

/*
 * Some kernels cut a record at 2,048 bytes, newline and all, so that the next one follows on the
 * same line. Takes what is left of a record that has `used` bytes, if it was cut.
 */
static bool take_to_cut(struct saved_log *log, uint64_t sequence, size_t used, char *into)
{
    const char *line = NULL;
    size_t length = line_reader_peek(&log->lines, &line);
    for (size_t cut = KERNEL_CUT; cut >= KERNEL_CUT - 1 && cut > used; cut--) {
        char start[LINE_START];
        uint64_t next = 0;
        size_t rest = cut - used;
        if (rest >= length)
            continue;
        snprintf(start, sizeof start, "%.*s", (int)(length - rest), line + rest);
        if (!kmsg_record_recognise(start, &next) || next <= sequence)
            continue;
        snprintf(into, SAVED_LINE_MAX, "%.*s", (int)rest, line);
        line_reader_take(&log->lines, rest);
        return true;
    }
    return false;
}

static bool record_goes_on(struct saved_log *log)
{
    const char *line = NULL;
    size_t length = line_reader_peek(&log->lines, &line);
    return length && *line == ' ' && !starts_record(log->style, line, length);
}

/* Indented lines are the dictionary of /dev/kmsg, or else further lines of the message. */
static void add_indented_lines(struct saved_log *log, char *text, const uint64_t *sequence)
{
    size_t length = strlen(text), room = SAVED_LINE_MAX - (size_t)(text - log->text);
    while (record_goes_on(log)) {
        const char *flaw = sequence && take_to_cut(log, *sequence, length + 1, log->more)
                               ? NULL
                               : line_reader_copy(&log->lines, log->more);
        const char *more = saved_line_trim(log->more);
        if (!flaw && length + strlen(more) + 2 > room)
            flaw = "begins a record of over 64 KiB, the limit";
        log->flaw = log->flaw ? log->flaw : flaw;
        if (!flaw && *more)
            length += (size_t)sprintf(text + length, "\n%s%s", sequence ? " " : "", more);
    }
}

static char *take_first_line(struct saved_log *log, const char *line, size_t length)
{
    uint64_t sequence = 0;
    log->line = log->lines.lines_taken + 1;
    log->flaw = NULL;
    snprintf(log->more, LINE_START, "%.*s", (int)length, line);
    if (length < KERNEL_CUT || !kmsg_record_recognise(log->more, &sequence) ||
        !take_to_cut(log, sequence, 0, log->text))
        log->flaw = line_reader_copy(&log->lines, log->text);
    return saved_line_trim(log->text);
}

bool saved_log_read(struct saved_log *log, struct kmsg_record *record)
{
    const char *line = NULL;
    for (size_t length = 0; (length = line_reader_peek(&log->lines, &line));) {
        uint64_t sequence = 0;
        char *text = take_first_line(log, line, length);
        bool is_kmsg = kmsg_record_recognise(text, &sequence);
        if (!log->flaw && !is_kmsg && is_aside(text) &&
            !starts_record(log->style, text, strlen(text)))
            continue;
        add_indented_lines(log, text, is_kmsg ? &sequence : NULL);
        if (!log->flaw && !(is_kmsg ? kmsg_record_parse(record, text)
                                    : dmesg_line_parse(&log->style, record, text)))
            log->flaw = "is no line of /dev/kmsg, dmesg or journalctl -k";
        return true;
    }
    return false;
}
