#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "lib/os/clock.h"
#include "tool/base/count.h"
#include "tool/cli/stream/event_stream.h"
#include "tool/commands/show/pager.h"
#include "tool/commands/show/printer.h"
#include "tool/commands/show/tail.h"

/* With a filter, -n looks among this many last records, then among ever more. */
enum { FIRST_SEARCH_RECORDS = 1 << 14, SEARCH_GROWTH = 16 };
/* Beyond this it is quicker to read from the start, where summaries skip most blocks. */
enum { SEARCH_BY_SITE_MAX = 1 << 18 };

struct show {
    struct event_stream *stream;
    struct printer printer;
    bool has_count;
    uint64_t count; /* of -n */
};

/* Which of the records that pass the filter are shown. Notices go with the record before them. */
struct time_window {
    uint64_t first, end;
    bool has_leading_notices;
};

static const struct time_window whole_stream = {0, UINT64_MAX, true};

/* The next event that is to be shown. */
__attribute__((always_inline)) static inline enum next next_event(struct show *show,
                                                                  struct event *event)
{
    if (show->printer.writer.error)
        return NEXT_END;
    enum next next = event_stream_next(show->stream, event);
    if (next == NEXT_IDLE) {
        printer_flush(&show->printer);
        if (!show->printer.writer.error)
            event_stream_commit(show->stream, false);
    }
    return next;
}

static void print_stream(struct show *show, struct time_window window)
{
    struct event event;
    uint64_t records = 0;
    for (enum next next; (next = next_event(show, &event)) != NEXT_END;) {
        if (next == NEXT_IDLE)
            continue;
        records += event_is_record(&event);
        if (records > window.end)
            return;
        if (records > window.first || window.has_leading_notices)
            printer_add(&show->printer, &event, show->stream->source);
    }
}

/* Reads what had been recorded when the command started. NEXT_EVENT if `event` is from later on. */
static enum next read_backlog(struct show *show, struct tail *tail, struct event *event)
{
    const struct event_stream *stream = show->stream;
    for (;;) {
        enum next next = next_event(show, event);
        if (next == NEXT_END || (next == NEXT_IDLE && stream->is_caught_up))
            return next;
        if (next == NEXT_IDLE)
            continue;
        /* A time that has not come yet is from another host's clock, and so no news. */
        uint64_t ns = event->entry.ns;
        if (stream->reading.follow && ns > stream->opened_ns && ns <= wake_wall_ns())
            return next;
        tail_add(tail, event, stream->source, stream->records_read);
    }
}

/* Targets give their last `reading.tail` records for certain, and before those only some. */
static bool needs_wider_search(const struct show *show, const struct tail *tail)
{
    uint64_t searched = show->stream->reading.tail;
    if (!searched || !tail->wanted || !event_filter_is_choosy(&show->stream->filter) ||
        show->stream->records_read < searched)
        return false;
    return tail->overflowed || tail->seen < tail->wanted ||
           (tail->first && show->stream->records_read - tail->first->place >= searched);
}

static enum status widen_search(struct show *show, struct tail *tail)
{
    uint64_t *searched = &show->stream->reading.tail;
    bool can_skip = show->stream->reading.wants_site && *searched >= SEARCH_BY_SITE_MAX;
    if (tail->overflowed || can_skip || __builtin_mul_overflow(*searched, SEARCH_GROWTH, searched))
        *searched = 0;
    tail_free(tail);
    *tail = (struct tail){.wanted = show->count};
    return event_stream_rewind(show->stream);
}

/* For a tail that is too large to hold: now that its records are counted, reads them again. */
static enum status print_tail_again(struct show *show, uint64_t seen)
{
    enum status status = event_stream_rewind(show->stream);
    struct time_window window = whole_stream;
    if (seen >= show->count)
        window = (struct time_window){seen - show->count,
                                      show->stream->reading.follow ? UINT64_MAX : seen, false};
    if (status == STATUS_DONE)
        print_stream(show, window);
    return status;
}

static enum status print_tail(struct show *show)
{
    SCOPED_TAIL tail = {.wanted = show->count};
    struct event event;
    enum next next = read_backlog(show, &tail, &event);
    while (needs_wider_search(show, &tail)) {
        enum status status = widen_search(show, &tail);
        if (status != STATUS_DONE)
            return status;
        next = read_backlog(show, &tail, &event);
    }
    if (tail.overflowed)
        return print_tail_again(show, tail.seen);
    for (const struct held_event *held = tail.first; held; held = held->next)
        printer_add(&show->printer, &held->event, held->source);
    tail_free(&tail);
    if (next == NEXT_EVENT)
        printer_add(&show->printer, &event, show->stream->source);
    if (next != NEXT_END)
        print_stream(show, whole_stream);
    return STATUS_DONE;
}

static bool output_is_capable_terminal(void)
{
    const char *terminal = getenv("TERM");
    return isatty(STDOUT_FILENO) && !(terminal && strcmp(terminal, "dumb") == 0);
}

static bool wants_colour(const struct arguments *arguments)
{
    const char *choice = option_value(arguments, "color"), *refusal = getenv("NO_COLOR");
    if (choice && strcmp(choice, "auto") != 0)
        return strcmp(choice, "always") == 0;
    return output_is_capable_terminal() && !(refusal && *refusal);
}

static enum status choose_style(struct printer *printer, const struct arguments *arguments)
{
    static const char *const options[] = {[STYLE_TREE] = "tree",
                                          [STYLE_JSON] = "json",
                                          [STYLE_BARE] = "bare",
                                          [STYLE_FORMAT] = "format"};
    for (enum style style = STYLE_TREE; style <= STYLE_FORMAT; style++) {
        if (!option_given(arguments, options[style]))
            continue;
        if (printer->style != STYLE_LINES)
            return report(STATUS_REFUSED, "--%s and --%s do not go together",
                          options[printer->style], options[style]);
        printer->style = style;
    }
    printer->colour = wants_colour(arguments);
    printer->in_local_time = option_given(arguments, "local");
    printer->on_terminal = isatty(STDOUT_FILENO);
    if (printer->style == STYLE_FORMAT)
        return printer_set_format(printer, option_value(arguments, "format"));
    return STATUS_DONE;
}

/* How many last records to ask the targets for at first; 0 for all. */
static uint64_t first_tail(const struct show *show)
{
    if (!show->has_count || show->stream->filter.until_ns != UINT64_MAX ||
        event_stream_needs_history(show->stream))
        return 0;
    if (!event_filter_is_choosy(&show->stream->filter) ||
        (show->stream->reading.follow && !show->count))
        return show->count ? show->count : 1;
    /* A search needs an end that stays in place. */
    return show->stream->reading.follow || !show->count ? 0 : FIRST_SEARCH_RECORDS;
}

static enum status parse_options(struct show *show, const struct arguments *arguments)
{
    const char *count = option_value(arguments, "last");
    show->has_count = count != NULL;
    if (count && !parse_count(count, strlen(count), UINT64_MAX, &show->count))
        return report(STATUS_REFUSED, "-n '%s': give a number of records", count);
    struct event_stream *stream = show->stream;
    enum status status = event_stream_parse(stream, arguments, true);
    if (status != STATUS_DONE)
        return status;
    if (count && stream->cursor.path)
        return report(STATUS_REFUSED, "--cursor does not go with -n; to leave out the past, use "
                                      "--since now for the first reading");
    stream->reading.tail = first_tail(show);
    status = choose_style(&show->printer, arguments);
    stream->times_calls = show->printer.style == STYLE_JSON || show->printer.style == STYLE_FORMAT;
    return status;
}

static enum status print_all(struct show *show, bool paged)
{
    SCOPED_PAGER pager = {0};
    if (paged)
        pager_start(&pager);
    struct event_stream *stream = show->stream;
    stream->progress = progress_begin(&stream->merge, STDOUT_FILENO, !stream->reading.follow);
    signal(SIGPIPE, SIG_IGN);
    enum status status = STATUS_DONE;
    if (show->has_count)
        status = print_tail(show);
    else
        print_stream(show, whole_stream);
    progress_end(&stream->progress);
    enum status written = printer_finish(&show->printer);
    if (!show->printer.writer.error)
        event_stream_commit(stream, true);
    return status != STATUS_DONE ? status : written;
}

static int run_show(const struct arguments *arguments)
{
    SCOPED_EVENT_STREAM stream = {0};
    struct show show = {.stream = &stream};
    enum status status = parse_options(&show, arguments);
    if (status == STATUS_DONE)
        status = event_stream_open(&stream, arguments);
    if (status != STATUS_DONE)
        return status;

    bool paged = output_is_capable_terminal() && !stream.reading.follow && !stream.cursor.path &&
                 !option_given(arguments, "no-pager");
    status = print_all(&show, paged);
    return event_stream_status(&stream, status, !show.printer.writer.error);
}

static const struct command_option options[] = {
    {"last", 'n', "N", "only the last N records"},
    FOLLOW_OPTIONS,
    EVENT_STREAM_OPTIONS,
    {"tree", 0, NULL, "indent each thread's records by its calls, and time each call"},
    {"json", 0, NULL, "one JSON object a line"},
    {"bare", 0, NULL, "the messages alone; escaped only on a terminal"},
    {"format", 0, "FORMAT", "lines as WAKELOG_FORMAT gives them, as '{local} {level} {msg}'"},
    {"local", 0, NULL, "times in the local zone, with their offset"},
    {"color", 0, "auto|always|never", "colour lines by level; auto does so on a terminal"},
    {"no-pager", 0, NULL, "do not use a pager on a terminal"},
    {0},
};

const struct command show_command = {
    .name = "show",
    .operands = "[TARGET...]",
    .summary = "show records in time order",
    .details = "A TARGET is a pid, a program's name, a trace, an archive, a core file, 'kernel',\n"
               "a saved kernel log, a folder, or - for standard input. A file may be compressed.\n"
               "With no TARGET, show takes the newest trace. It merges several targets by time.\n"
               "Each line is what the program would print:\n"
               "\n"
               "  TIME PID/TID LEVEL MODULE FILE:LINE FUNCTION: MESSAGE\n"
               "\n"
               "Further lines of a message are indented, and other control characters escaped.\n"
               "Notices of lost records, changed rules and the program's end start with '-- '.\n"
               "They do not count towards -n, which applies after the other filters.\n"
               "\n"
               "A SELECTOR is a rule without its flags, and a REGEX is as for grep -E. A record\n"
               "must pass both to be a match. A TIME is one of:\n"
               "\n"
               "  2026-12-25T11:30:42.5Z   as show prints it; or with an offset, as +01:00\n"
               "  '2026-12-25 12:30', 9:15 local time; also as date and journalctl print it\n"
               "  yesterday, today         the start of that day\n"
               "  @1798198242.5            seconds since 1970, with or without the @\n"
               "  90s, 1h30m, '2 days ago' that long ago (ns, us, ms, s, m, h, d, w)\n"
               "  now, +10s                now, or that long from now\n"
               "\n"
               "Both bounds are inclusive. With -f, show ends once --until has passed. With -f\n"
               "and a folder, it waits for new files. With --cursor, a stop by SIGINT, SIGTERM\n"
               "or SIGHUP repeats nothing, and a kill may repeat records but leaves no gap.\n"
               "\n"
               "--tree and --slower follow the markers WAKE_ENTER, WAKE_EXIT and WAKE_SCOPE,\n"
               "which are off until a rule such as 'level trace +r' switches them on.\n"
               "\n"
               "On a terminal the output goes through WAKELOG_PAGER, PAGER or less, except with\n"
               "-f, and is coloured unless NO_COLOR is set.\n"
               "\n"
               "The exit status is 1 if --match selects no site, or --grep or --tid no record.\n"
               "It is 3 if a target is damaged; all that could be read of it is then shown.\n"
               "\n"
               "Examples:\n"
               "  wakelog show -n 20\n"
               "  wakelog show -f -n 0 --match 'level error-warn' app\n"
               "  wakelog show --since 5m kernel app\n"
               "  wakelog show --grep 'timed? out' -B 20 app\n"
               "  wakelog show -f --json --cursor shipped.cursor /var/log/wakelog\n"
               "  wakelog show --json run.wakez | jq -r .msg\n",
    .options = options,
    .max_operands = SIZE_MAX,
    .run = run_show,
};
