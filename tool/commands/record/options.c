#include "tool/commands/record/options.h"

#include <stdio.h>

#include "lib/base/size.h"
#include "lib/format/clock.h"
#include "tool/base/count.h"
#include "tool/base/time_parse.h"
#include "tool/cli/selector.h"

enum {
    FILES_FOR_A_SIZE = 8,
    KEEP_SIZE_MIN = 4 * ROTATE_SIZE_MIN,
    DEFAULT_BEFORE_MS = 2000,
    DEFAULT_AFTER_MS = 100,
};

static enum status refuse_value(const char *option, const char *value, const char *wanted)
{
    char text[160];
    struct wake_rule_error error = {.offset = strlen("-- ") + strlen(option)};
    snprintf(text, sizeof text, "--%s %s", option, value);
    error.length = strlen(text) - error.offset;
    snprintf(error.message, sizeof error.message, "--%s takes %s, not '%.60s'", option, wanted,
             value);
    return report_bad_rule(NULL, text, strlen(text), &error);
}

static bool parse_time(const char *text, uint64_t *ns)
{
    *ns = 0;
    return strcmp(text, "0") == 0 || (duration_parse(text, ns) && *ns <= INT64_MAX);
}

static void tighten(uint64_t *limit, uint64_t value)
{
    if (!*limit || value < *limit)
        *limit = value;
}

/* An age is tried before a size, so `10m` is ten minutes and `10M` ten megabytes. */
static enum status parse_keep(struct keep_limits *keep, const char *word)
{
    uint64_t value;
    if (parse_count(word, strlen(word), UINT64_MAX, &value)) {
        if (!value || value > UINT32_MAX)
            return refuse_value("keep", word, "a number of files from 1, or a size with its unit");
        tighten(&keep->files, value);
    } else if (word[strlen(word) - !!*word] != 'M' && parse_time(word, &value)) {
        if (!value)
            return refuse_value("keep", word, "an age above 0");
        tighten(&keep->age_ns, value);
    } else if (wake_parse_size(word, INT64_MAX, &value)) {
        if (value < KEEP_SIZE_MIN)
            return refuse_value("keep", word, "a size of 16K or more");
        tighten(&keep->bytes, value);
    } else {
        return refuse_value("keep", word,
                            "a number of files, a size such as 10G or an age such as 30s");
    }
    return STATUS_DONE;
}

static enum status parse_rotation(struct archive_options *options,
                                  const struct arguments *arguments)
{
    const char *rotate = option_value(arguments, "rotate");
    struct keep_limits *keep = &options->keep;
    if (rotate && (!wake_parse_size(rotate, INT64_MAX, &options->rotate_size) ||
                   options->rotate_size < ROTATE_SIZE_MIN))
        return refuse_value("rotate", rotate, "a size of 4K or more, such as 100M");
    for (const char **word = arguments->repeats; *word; word++)
        if (parse_keep(keep, *word) != STATUS_DONE)
            return STATUS_REFUSED;
    uint64_t share = keep->bytes / (rotate ? 2 : FILES_FOR_A_SIZE);
    if (keep->bytes)
        tighten(&options->rotate_size, share > ROTATE_SIZE_MIN ? share : ROTATE_SIZE_MIN);
    if (keep->age_ns)
        tighten(&options->rotate_size, INT64_MAX);
    if (keep->files && !options->rotate_size)
        return report(STATUS_REFUSED, "--keep with a number of files needs --rotate SIZE");
    return STATUS_DONE;
}

static enum status parse_output(struct archive_options *options, const struct arguments *arguments)
{
    options->path = option_value(arguments, "output");
    options->force = option_given(arguments, "force");
    options->append = option_given(arguments, "append");
    if (!options->path || !*options->path)
        return report(STATUS_REFUSED, "record needs -o FILE, the archive to write");
    if (strcmp(options->path, "-") == 0)
        return report(STATUS_REFUSED, "-o takes a file: standard output belongs to the program");
    if (options->force && options->append)
        return report(STATUS_REFUSED, "--force and --append do not go together");
    return parse_rotation(options, arguments);
}

static enum status parse_margin(const struct arguments *arguments, const char *option, uint64_t *ns)
{
    const char *text = option_value(arguments, option);
    if (text && !option_given(arguments, "on"))
        return report(STATUS_REFUSED, "--%s needs --on SELECTOR", option);
    if (text && !parse_time(text, ns))
        return refuse_value(option, text, "a length of time, such as 2s or 100ms");
    return STATUS_DONE;
}

static bool matches(void *filter, const struct event *event)
{
    return event_filter_accepts_origin(filter, event);
}

static enum status parse_trigger(struct trigger_options *options, struct event_filter *filter,
                                 const struct arguments *arguments)
{
    const char *selector = option_value(arguments, "on");
    options->before_ns = DEFAULT_BEFORE_MS * WAKE_NS_PER_MS;
    options->after_ns = DEFAULT_AFTER_MS * WAKE_NS_PER_MS;
    if (parse_margin(arguments, "before", &options->before_ns) != STATUS_DONE ||
        parse_margin(arguments, "after", &options->after_ns) != STATUS_DONE)
        return STATUS_REFUSED;
    if (!selector)
        return STATUS_DONE;
    options->wants_site = event_filter_wants_site;
    options->matches = matches;
    options->context = filter;
    return event_filter_select(filter, selector);
}

enum status record_options_parse(struct record_options *options, struct event_filter *filter,
                                 const struct arguments *arguments)
{
    options->wait = option_given(arguments, "wait");
    if (parse_output(&options->archive, arguments) != STATUS_DONE)
        return STATUS_REFUSED;
    return parse_trigger(&options->trigger, filter, arguments);
}
