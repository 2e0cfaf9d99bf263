#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#include "lib/printf/escape.h"
#include "lib/printf/json.h"
#include "tool/base/duration.h"
#include "tool/cli/stream/event_stream.h"
#include "tool/commands/stats/totals.h"

enum { FIGURES = 4, COLUMN_WIDTH = 11 };

static const char *const figure_keys[FIGURES] = {"total_ns", "p50_ns", "p99_ns", "max_ns"};
static const char *const figure_headings[FIGURES] = {"TOTAL", "P50", "P99", "MAX"};

static void read_figures(const struct histogram *durations, uint64_t figures[FIGURES])
{
    figures[0] = durations->total;
    figures[1] = histogram_percentile(durations, 50);
    figures[2] = histogram_percentile(durations, 99);
    figures[3] = durations->most;
}

static const char *kind_name(const struct wake_site_info *site)
{
    if (site->kind == WAKE_KIND_SCOPE_)
        return "scope";
    if (site->kind == WAKE_KIND_ENTER_)
        return "enter";
    return site->kind == WAKE_KIND_EXIT_ ? "exit" : "log";
}

static void add_object(struct wake_buffer *out, const struct site_total *total)
{
    wake_buffer_add_char(out, '{');
    wake_json_add_text_member(out, "kind", kind_name(total->site));
    for (enum wake_field_id id = WAKE_SITE_FIELDS_START; id < WAKE_SITE_FIELDS_END; id++) {
        struct wake_field_value value = wake_site_field(id, total->site);
        if (value.is_present)
            wake_json_add_field(out, wake_field(id), value);
    }
    wake_json_add_number_member(out, "count", total->count);
    if (total->limited)
        wake_json_add_number_member(out, "limited", total->limited);
    if (total->durations) {
        uint64_t figures[FIGURES];
        read_figures(total->durations, figures);
        wake_json_add_number_member(out, "timed", total->durations->count);
        for (size_t i = 0; i < FIGURES; i++)
            wake_json_add_number_member(out, figure_keys[i], figures[i]);
    }
    wake_buffer_add_char(out, '}');
}

static void print_durations(const struct histogram *durations)
{
    uint64_t figures[FIGURES];
    if (durations)
        read_figures(durations, figures);
    for (size_t i = 0; i < FIGURES; i++) {
        WAKE_SCOPED_BUFFER text = {0};
        if (durations)
            duration_add(&text, figures[i]);
        printf(" %*s", COLUMN_WIDTH, durations ? wake_buffer_text(&text) : "-");
    }
}

static void add_site(struct wake_buffer *out, const struct site_total *total)
{
    const char *format = total->site->format;
    size_t length = strcspn(format, "\n");
    wake_buffer_add_text(out, "  ");
    wake_render_label(out, total->site);
    if (strcmp(kind_name(total->site), "log") == 0)
        wake_add_escaped(out, format, length);
    else
        wake_buffer_add_text(out, kind_name(total->site));
    if (total->limited) {
        char text[64];
        snprintf(text, sizeof text, " (and %" PRIu64 " held back by a limit)", total->limited);
        wake_buffer_add_text(out, text);
    }
}

static void print_heading(bool has_durations)
{
    printf("%*s", COLUMN_WIDTH, "COUNT");
    for (size_t i = 0; has_durations && i < FIGURES; i++)
        printf(" %*s", COLUMN_WIDTH, figure_headings[i]);
    puts("  SITE");
}

static void print_totals(const struct totals *totals, bool as_json)
{
    bool has_durations = false;
    for (size_t i = 0; i < totals->count; i++)
        has_durations |= totals->items[i]->durations != NULL;
    if (!as_json)
        print_heading(has_durations);
    for (size_t i = 0; i < totals->count; i++) {
        const struct site_total *total = totals->items[i];
        WAKE_SCOPED_BUFFER line = {0};
        if (!as_json)
            printf("%*" PRIu64, COLUMN_WIDTH, total->count);
        if (!as_json && has_durations)
            print_durations(total->durations);
        (as_json ? add_object : add_site)(&line, total);
        puts(wake_buffer_text(&line));
    }
}

static int run_stats(const struct arguments *arguments)
{
    SCOPED_EVENT_STREAM stream = {0};
    enum status status = event_stream_parse(&stream, arguments, false);
    if (status == STATUS_DONE)
        status = event_stream_open(&stream, arguments);
    if (status != STATUS_DONE)
        return status;

    __attribute__((cleanup(totals_free))) struct totals totals = {0};
    stream.progress = progress_begin(&stream.merge, STDOUT_FILENO, true);
    for (struct event event; event_stream_next(&stream, &event) == NEXT_EVENT;)
        totals_add(&totals, &event);
    progress_end(&stream.progress);
    totals_sort(&totals);
    print_totals(&totals, option_given(arguments, "json"));
    fflush(stdout);
    if (totals.missing)
        report(STATUS_DONE, "%" PRIu64 " more records were lost or skipped, and are not counted",
               totals.missing);
    return event_stream_status(&stream, STATUS_DONE, true);
}

static const struct command_option options[] = {
    EVENT_STREAM_OPTIONS,
    {"json", 0, NULL, "one JSON object for each site"},
    {0},
};

const struct command stats_command = {
    .name = "stats",
    .operands = "[TARGET...]",
    .summary = "count each site's records, and time each scope",
    .details = "Takes the same targets and filters as show. The most frequent site comes first.\n"
               "\n"
               "For WAKE_SCOPE and WAKE_ENTER it also gives the total time of the calls, their\n"
               "median, their 99th percentile and the longest. The percentiles are within 0.4%.\n"
               "Markers are off until a rule such as 'level trace +r' switches them on.\n"
               "\n"
               "Examples:\n"
               "  wakelog stats run.wakez\n"
               "  wakelog stats --since 5m --json app | jq 'select(.p99_ns > 1e6)'\n",
    .options = options,
    .max_operands = SIZE_MAX,
    .run = run_stats,
};
