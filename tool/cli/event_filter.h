/* The options that choose among events: --match, --grep, --since, --until and --tid. */
#ifndef WAKE_TOOL_CLI_EVENT_FILTER_H
#define WAKE_TOOL_CLI_EVENT_FILTER_H

#include <regex.h>

#include "tool/cli/command.h"
#include "tool/targets/resolve.h"

/* For a command's table of options. */
// clang-format off
#define EVENT_FILTER_OPTIONS                                                      \
    {"match", 0, "SELECTOR", "only records of these sites"},                      \
    {"grep", 0, "REGEX", "only records whose message matches"},                   \
    {"since", 0, "TIME", "nothing from before this time"},                        \
    {"until", 0, "TIME", "nothing from after this time"},                         \
    {"tid", 0, "TID", "only records of this thread, or of several as TID,TID"}
// clang-format on

enum { FILTER_VERDICTS = 1024 };

struct event_filter {
    uint64_t since_ns, until_ns;
    uint32_t *tids;
    size_t tid_count;
    bool wants_entries; /* an exit that matches needs an entry that may not, for its duration */
    bool has_pattern;
    regex_t pattern;
    struct wake_buffer message;
    bool has_selector, has_conditions;
    struct wake_rules selector;
    struct {
        const struct site *site;
        bool matches;
    } verdicts[FILTER_VERDICTS];
};

#define SCOPED_EVENT_FILTER __attribute__((cleanup(event_filter_free))) struct event_filter

/* Fills a filter that is all zero. Reports its own error. */
enum status event_filter_parse(struct event_filter *filter, const struct arguments *arguments);
/* For a filter with a selector and nothing else. */
enum status event_filter_select(struct event_filter *filter, const char *selector);
void event_filter_free(struct event_filter *filter);

/* Whether a record of this site can pass. It takes a filter, as a callback. */
bool event_filter_wants_site(void *filter, const struct site *site);
/* Lets the targets skip records that cannot pass; not for a reader that needs them as context. */
void event_filter_guide(struct event_filter *filter, struct reading *reading);

bool event_filter_accepts_origin(struct event_filter *filter, const struct event *event);

/* Whether a notice whose own time is outside the bounds may still concern the time inside. */
bool event_filter_spans(const struct event_filter *filter, const struct event *event);

/* Whether it drops records by their site, thread or text. */
static inline bool event_filter_is_choosy(const struct event_filter *filter)
{
    return filter->has_selector || filter->tid_count || filter->has_pattern;
}

/* A notice passes unless it is known to concern another time, thread or site. */
static inline bool event_filter_accepts(struct event_filter *filter, const struct event *event)
{
    uint64_t ns = event->entry.ns;
    if ((ns < filter->since_ns || ns > filter->until_ns) && !event_filter_spans(filter, event))
        return false;
    return !event_filter_is_choosy(filter) || event_filter_accepts_origin(filter, event);
}

/* Whether a record passes --since, --until and --tid, which also bound what is around a match. */
bool event_filter_is_in_bounds(const struct event_filter *filter, const struct event *record);

/* Before reading: reports STATUS_NO_MATCH if it is certain that the selector picks no record. */
enum status event_filter_check_sites(const struct event_filter *filter,
                                     const struct targets *targets);

/* When no record passed: reports STATUS_NO_MATCH if that is for want of the sites or threads. */
enum status event_filter_explain_nothing(const struct event_filter *filter,
                                         const struct targets *targets);

#endif
