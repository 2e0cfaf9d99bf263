#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "tool/base/clock.h"
#include "tool/base/count.h"
#include "tool/cli/event_filter.h"
#include "tool/cli/progress.h"
#include "tool/commands/show/pager.h"
#include "tool/commands/show/printer.h"
#include "tool/commands/show/tail.h"

/* With --match or --tid, -n looks among this many last records, then among ever more. */
enum { FIRST_SEARCH_RECORDS = 1 << 14, SEARCH_GROWTH = 16 };

struct show {
    struct reading reading;
    struct event_filter *filter;
    struct merge *merge;
    struct progress *progress;
    struct printer printer;
    bool has_count, found_record;
    uint64_t count;        /* of -n */
    uint64_t records_read; /* since the merge started, whether or not they passed */
};

/* Which of the records that pass the filter are shown. Notices go with the record before them. */
struct time_window {
    uint64_t first, end;
    bool has_leading_notices;
};

static const struct time_window whole_stream = {0, UINT64_MAX, true};

static bool is_done_at(struct show *show, uint64_t reached_ns)
{
    if (show->reading.follow)
        printer_flush(&show->printer);
    return event_filter_is_over(show->filter, reached_ns, show->reading.follow);
}

/* The next event that passes the filter. */
__attribute__((always_inline)) static inline enum next next_event(struct show *show,
                                                                  struct event *event)
{
    while (!show->printer.writer.error) {
        enum next next = merge_next(show->merge, event);
        if (next != NEXT_EVENT)
            return next == NEXT_IDLE && is_done_at(show, wall_clock_ns()) ? NEXT_END : next;
        progress_step(show->progress);
        if (show->progress->events % EVENTS_BETWEEN_PAUSES == 0 &&
            is_done_at(show, event->entry.ns))
            break;
        show->records_read += event_is_record(event);
        if (event_filter_accepts(show->filter, event)) {
            show->found_record |= event_is_record(event);
            return NEXT_EVENT;
        }
    }
    return NEXT_END;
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
            printer_add(&show->printer, &event, show->merge->source);
    }
}

/* Reads what had been recorded when the command started. NEXT_EVENT if `event` is from later on. */
static enum next read_backlog(struct show *show, struct tail *tail, uint64_t start_ns,
                              struct event *event)
{
    enum next next;
    while ((next = next_event(show, event)) == NEXT_EVENT) {
        /* A time that has not come yet is from another host's clock, and so no news. */
        uint64_t ns = event->entry.ns;
        if (show->reading.follow && ns > start_ns && ns <= wall_clock_ns())
            break;
        tail_add(tail, event, show->merge->source, show->records_read);
    }
    return next;
}

static enum status read_again(struct show *show)
{
    show->records_read = 0;
    return merge_start(show->merge, show->merge->targets, &show->reading);
}

/* Targets give their last `reading.tail` records for certain, and before those only some. */
static bool needs_wider_search(const struct show *show, const struct tail *tail)
{
    uint64_t searched = show->reading.tail;
    if (!searched || !tail->wanted || !event_filter_is_choosy(show->filter) ||
        show->records_read < searched)
        return false;
    return tail->overflowed || tail->seen < tail->wanted ||
           (tail->first && show->records_read - tail->first->place >= searched);
}

static enum status widen_search(struct show *show, struct tail *tail)
{
    uint64_t *searched = &show->reading.tail;
    if (tail->overflowed || __builtin_mul_overflow(*searched, SEARCH_GROWTH, searched))
        *searched = 0;
    tail_free(tail);
    *tail = (struct tail){.wanted = show->count};
    return read_again(show);
}

/* For a tail that is too large to hold: now that its records are counted, reads them again. */
static enum status print_tail_again(struct show *show, uint64_t seen)
{
    enum status status = read_again(show);
    struct time_window window = whole_stream;
    if (seen >= show->count)
        window = (struct time_window){seen - show->count, show->reading.follow ? UINT64_MAX : seen,
                                      false};
    if (status == STATUS_DONE)
        print_stream(show, window);
    return status;
}

static enum status print_tail(struct show *show, uint64_t start_ns)
{
    SCOPED_TAIL tail = {.wanted = show->count};
    struct event event;
    enum next next = read_backlog(show, &tail, start_ns, &event);
    while (needs_wider_search(show, &tail)) {
        enum status status = widen_search(show, &tail);
        if (status != STATUS_DONE)
            return status;
        next = read_backlog(show, &tail, start_ns, &event);
    }
    if (tail.overflowed)
        return print_tail_again(show, tail.seen);
    for (const struct held_event *held = tail.first; held; held = held->next)
        printer_add(&show->printer, &held->event, held->source);
    tail_free(&tail);
    if (next == NEXT_EVENT)
        printer_add(&show->printer, &event, show->merge->source);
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
    printer->on_terminal = isatty(STDOUT_FILENO);
    if (printer->style == STYLE_FORMAT)
        return printer_set_format(printer, option_value(arguments, "format"));
    return STATUS_DONE;
}

/* How many last records to ask the targets for at first; 0 for all. */
static uint64_t first_tail(const struct show *show)
{
    if (!show->has_count || show->filter->until_ns != UINT64_MAX)
        return 0;
    if (!event_filter_is_choosy(show->filter) || (show->reading.follow && !show->count))
        return show->count ? show->count : 1;
    /* A search needs an end that stays in place. */
    return show->reading.follow || !show->count ? 0 : FIRST_SEARCH_RECORDS;
}

static enum status parse_options(struct show *show, const struct arguments *arguments)
{
    const char *count = option_value(arguments, "last");
    show->has_count = count != NULL;
    if (count && !parse_count(count, strlen(count), UINT64_MAX, &show->count))
        return report(STATUS_REFUSED, "-n '%s': give a number of records", count);
    enum status status = event_filter_parse(show->filter, arguments);
    if (status != STATUS_DONE)
        return status;
    show->reading.follow = option_given(arguments, "follow");
    show->reading.since_ns = show->filter->since_ns;
    show->reading.tail = first_tail(show);
    return choose_style(&show->printer, arguments);
}

static enum status print_all(struct show *show, bool paged, uint64_t start_ns)
{
    SCOPED_PAGER pager = {0};
    if (paged)
        pager_start(&pager);
    SCOPED_PROGRESS progress = progress_begin(show->merge, STDOUT_FILENO, !show->reading.follow);
    signal(SIGPIPE, SIG_IGN);
    enum status status = STATUS_DONE;
    show->progress = &progress;
    if (show->has_count)
        status = print_tail(show, start_ns);
    else
        print_stream(show, whole_stream);
    show->progress = NULL;
    progress_end(&progress);
    enum status written = printer_finish(&show->printer);
    return status != STATUS_DONE ? status : written;
}

static int run_show(const struct arguments *arguments)
{
    uint64_t start_ns = wall_clock_ns();
    SCOPED_TARGETS targets = {0};
    SCOPED_EVENT_FILTER filter = {0};
    SCOPED_MERGE merge = {0};
    struct show show = {.filter = &filter, .merge = &merge};
    enum status status = parse_options(&show, arguments);
    if (status == STATUS_DONE)
        status = targets_add_all(&targets, arguments->operands, arguments->count);
    if (status == STATUS_DONE)
        status = merge_start(&merge, &targets, &show.reading);
    if (status == STATUS_DONE && !show.reading.follow)
        status = event_filter_check_sites(&filter, &targets);
    if (status != STATUS_DONE)
        return status;

    bool paged = output_is_capable_terminal() && !show.reading.follow &&
                 !option_given(arguments, "no-pager");
    status = targets_status(&targets, print_all(&show, paged, start_ns));
    if (status == STATUS_DONE && !show.found_record && !show.printer.writer.error)
        return event_filter_explain_nothing(&filter, &targets);
    return status;
}

static const struct command_option options[] = {
    {"last", 'n', "N", "only the last N records"},
    {"follow", 'f', NULL, "go on showing records as they come, until the program ends"},
    EVENT_FILTER_OPTIONS,
    {"tree", 0, NULL, "indent each thread's records by its calls, and time each call"},
    {"json", 0, NULL, "one JSON object a line"},
    {"bare", 0, NULL, "the messages alone; escaped only on a terminal"},
    {"format", 0, "FORMAT", "lines as WAKELOG_FORMAT gives them, as '{local} {level} {msg}'"},
    {"color", 0, "auto|always|never", "colour lines by level; auto does so on a terminal"},
    {"no-pager", 0, NULL, "do not use a pager on a terminal"},
    {0},
};

const struct command show_command = {
    .name = "show",
    .operands = "[TARGET...]",
    .summary = "show records in time order",
    .details = "A TARGET is a pid, a program's name, a trace, an archive, a core file, 'kernel'\n"
               "or a saved copy of /dev/kmsg. With none, show takes the newest trace. Several\n"
               "are merged by time. A line is the same that the program would print:\n"
               "\n"
               "  TIME PID/TID LEVEL MODULE FILE:LINE FUNCTION: MESSAGE\n"
               "\n"
               "Further lines of a message are indented, and other control characters escaped.\n"
               "Notices of lost records, changed rules and the program's end start with '-- '.\n"
               "They do not count towards -n, which applies after the other filters.\n"
               "\n"
               "A SELECTOR is a rule without its flags. A TIME is one of:\n"
               "\n"
               "  2026-12-25T11:30:42.5Z   as show prints it; or with an offset, as +01:00\n"
               "  @1798198242.5            seconds since 1970, with or without the @\n"
               "  90s, 1h30m, '2 days ago' that long ago (ns, us, ms, s, m, h, d, w)\n"
               "  now, +10s                now, or that long from now\n"
               "\n"
               "Both bounds are inclusive. A time without a zone is refused unless local time is\n"
               "UTC. With -f, show ends once the time of --until has passed.\n"
               "\n"
               "--tree follows the markers WAKE_ENTER, WAKE_EXIT and WAKE_SCOPE, which are off\n"
               "until a rule such as 'level trace +r' switches them on.\n"
               "\n"
               "On a terminal the output goes through WAKELOG_PAGER, PAGER or less, except with\n"
               "-f, and is coloured unless NO_COLOR is set.\n"
               "\n"
               "The exit status is 1 if --match selects no site or --tid no record, and 3 if a\n"
               "target is damaged; all that could be read of it is then shown.\n"
               "\n"
               "Examples:\n"
               "  wakelog show -n 20\n"
               "  wakelog show -f -n 0 --match 'level error-warn' app\n"
               "  wakelog show --since 5m kernel app\n"
               "  wakelog show --json run.wakez | jq -r .msg\n",
    .options = options,
    .max_operands = SIZE_MAX,
    .run = run_show,
};
