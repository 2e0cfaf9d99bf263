#include "tool/cli/event_filter.h"

#include <stdlib.h>

#include "lib/os/clock.h"
#include "tool/base/count.h"
#include "tool/base/time_parse.h"
#include "tool/cli/selector.h"
#include "tool/sources/kernel/kernel.h"

static enum status parse_tids(struct event_filter *filter, const char *list)
{
    filter->tids = must_allocate(strlen(list), sizeof *filter->tids);
    for (const char *at = list;; at++) {
        uint64_t tid;
        size_t length = strcspn(at, ",");
        if (!parse_count(at, length, UINT32_MAX, &tid))
            return report(STATUS_REFUSED, "--tid '%s': give a thread id, or several as 12,34",
                          list);
        filter->tids[filter->tid_count++] = (uint32_t)tid;
        at += length;
        if (!*at)
            return STATUS_DONE;
    }
}

static bool parse_bound(const struct arguments *arguments, const char *option, uint64_t now_ns,
                        uint64_t *ns)
{
    const char *text = option_value(arguments, option);
    const char *fault = text ? time_parse(text, now_ns, ns) : NULL;
    if (fault)
        report(STATUS_REFUSED, "--%s '%s': %s", option, text, fault);
    return !fault;
}

static enum status parse_pattern(struct event_filter *filter, const char *pattern)
{
    int error = regcomp(&filter->pattern, pattern, REG_EXTENDED | REG_NOSUB | REG_NEWLINE);
    filter->has_pattern = !error;
    if (!error)
        return STATUS_DONE;
    char cause[128];
    regerror(error, &filter->pattern, cause, sizeof cause);
    return report(STATUS_REFUSED, "--grep '%s': %s", pattern, cause);
}

enum status event_filter_parse(struct event_filter *filter, const struct arguments *arguments)
{
    uint64_t now_ns = wake_wall_ns();
    filter->until_ns = UINT64_MAX;
    if (!parse_bound(arguments, "since", now_ns, &filter->since_ns) ||
        !parse_bound(arguments, "until", now_ns, &filter->until_ns))
        return STATUS_REFUSED;
    if (filter->since_ns > filter->until_ns)
        return report(STATUS_REFUSED, "--since is later than --until");

    const char *tids = option_value(arguments, "tid");
    if (tids && parse_tids(filter, tids) != STATUS_DONE)
        return STATUS_REFUSED;

    const char *pattern = option_value(arguments, "grep");
    if (pattern && parse_pattern(filter, pattern) != STATUS_DONE)
        return STATUS_REFUSED;

    return event_filter_select(filter, option_value(arguments, "match"));
}

enum status event_filter_select(struct event_filter *filter, const char *selector)
{
    filter->has_selector = selector != NULL;
    enum status status = selector ? selector_parse(selector, &filter->selector) : STATUS_DONE;
    filter->has_conditions = wake_rules_have_conditions(&filter->selector);
    return status;
}

void event_filter_free(struct event_filter *filter)
{
    free(filter->tids);
    if (filter->has_pattern)
        regfree(&filter->pattern);
    wake_buffer_free(&filter->message);
    wake_rules_free(&filter->selector);
}

static bool accepts_thread(const struct event_filter *filter, uint32_t tid)
{
    for (size_t i = 0; i < filter->tid_count; i++)
        if (filter->tids[i] == tid)
            return true;
    return !filter->tid_count;
}

static bool accepts_site(struct event_filter *filter, const struct site *site)
{
    size_t slot = (uintptr_t)site / sizeof *site % FILTER_VERDICTS;
    if (filter->verdicts[slot].site != site) {
        filter->verdicts[slot].site = site;
        filter->verdicts[slot].matches = wake_rules_match(&filter->selector, &site->info);
    }
    return filter->verdicts[slot].matches;
}

bool event_filter_wants_site(void *filter, const struct site *site)
{
    return accepts_site(filter, site);
}

static bool wants_site_or_entry(void *context, const struct site *site)
{
    struct event_filter *filter = context;
    bool is_half = site->info.kind == WAKE_KIND_ENTER_ || site->info.kind == WAKE_KIND_EXIT_;
    return (is_half && filter->wants_entries) || accepts_site(filter, site);
}

static bool wants_thread(void *filter, uint32_t tid)
{
    return accepts_thread(filter, tid);
}

void event_filter_guide(struct event_filter *filter, struct reading *reading)
{
    reading->wants_site = filter->has_selector ? wants_site_or_entry : NULL;
    reading->wants_thread = filter->tid_count ? wants_thread : NULL;
    reading->context = filter;
}

/* A record that does not render passes, so that its damage is reported. */
static bool accepts_message(struct event_filter *filter, const struct event *record)
{
    struct wake_buffer *message = &filter->message;
    message->length = 0;
    if (!event_add_message(message, record))
        return true;
    regmatch_t whole = {0, (regoff_t)message->length};
    return regexec(&filter->pattern, wake_buffer_text(message), 1, &whole, REG_STARTEND) == 0;
}

bool event_filter_accepts_origin(struct event_filter *filter, const struct event *event)
{
    bool is_record = event_is_record(event);
    if ((is_record || event->entry.tid) && !accepts_thread(filter, event->entry.tid))
        return false;
    bool has_site = is_record || (event->kind == EVENT_LIMITED && event->site);
    if (filter->has_selector && has_site && !accepts_site(filter, event->site))
        return false;
    if (filter->has_conditions && is_record &&
        !wake_rules_match_call(&filter->selector, &event->entry))
        return false;
    return !filter->has_pattern || !is_record || accepts_message(filter, event);
}

bool event_filter_spans(const struct event_filter *filter, const struct event *event)
{
    uint64_t ns = event->entry.ns, from_ns = event->from_ns ? event->from_ns : ns;
    if (event_is_record(event) || !ns)
        return !event_is_record(event);
    /* The two are the wrong way round if the clock was set back between them. */
    uint64_t first = from_ns < ns ? from_ns : ns, last = from_ns < ns ? ns : from_ns;
    return first <= filter->until_ns && (event->is_later || last >= filter->since_ns);
}

bool event_filter_is_in_bounds(const struct event_filter *filter, const struct event *record)
{
    return record->entry.ns >= filter->since_ns && record->entry.ns <= filter->until_ns &&
           accepts_thread(filter, record->entry.tid);
}

static bool has_matching_site(const struct event_filter *filter, struct target *target)
{
    struct site_list list = {0};
    if (!target->kind->sites || target->kind->sites(target, &list) != STATUS_DONE)
        return false;
    for (size_t i = 0; i < list.count; i++)
        if (wake_rules_match(&filter->selector, &list.sites[i]->info))
            return true;
    return false;
}

static enum status report_no_site(void)
{
    return report(STATUS_NO_MATCH, "no site matches; `wakelog why` names the nearest");
}

/* A kernel logs from more places than it lists as sites. */
static bool lists_every_site(const struct target *target)
{
    return target->kind->sites && !target_is_kernel(target);
}

enum status event_filter_check_sites(const struct event_filter *filter,
                                     const struct targets *targets)
{
    if (!filter->has_selector)
        return STATUS_DONE;
    for (size_t i = 0; i < targets->count; i++)
        if (!lists_every_site(targets->items[i]) || has_matching_site(filter, targets->items[i]))
            return STATUS_DONE;
    return targets_status(targets, STATUS_DONE) == STATUS_DONE ? report_no_site() : STATUS_DONE;
}

enum status event_filter_explain_nothing(const struct event_filter *filter,
                                         const struct targets *targets)
{
    bool has_site = !filter->has_selector;
    for (size_t i = 0; i < targets->count && !has_site; i++)
        has_site = has_matching_site(filter, targets->items[i]);
    if (!has_site)
        return report_no_site();
    if (filter->has_pattern)
        return report(STATUS_NO_MATCH, "no message matches");
    if (filter->tid_count)
        return report(STATUS_NO_MATCH, "no record matches in that thread");
    return STATUS_DONE;
}
