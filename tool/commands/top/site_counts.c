#include "tool/commands/top/site_counts.h"

#include <search.h>
#include <stdio.h>
#include <stdlib.h>

void tally_free(struct tally *tally)
{
    tdestroy(tally->by_site, free);
    free((void *)tally->rows);
    wake_rules_free(&tally->selector);
    for (size_t i = 0; i < LATEST_MAX; i++)
        free(tally->latest[i].words);
}

static bool mentions(const struct wake_site_info *site, const char *word)
{
    char place[1024];
    snprintf(place, sizeof place, "%s:%u", site->file, site->line);
    return strcasestr(place, word) || strcasestr(site->func, word) ||
           strcasestr(site->module, word) || strcasestr(site->format, word) ||
           strcasecmp(wake_level_name(site->level), word) == 0;
}

static bool passes_filter(const struct tally *tally, const struct wake_site_info *site)
{
    if (wake_rules_count(&tally->selector))
        return wake_rules_match(&tally->selector, site);
    char words[FILTER_MAX], *rest = words;
    memcpy(words, tally->filter, sizeof words);
    for (const char *word; (word = strsep(&rest, " "));)
        if (*word && !mentions(site, word))
            return false;
    return true;
}

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

static int compare_sites(const void *left, const void *right)
{
    const struct row *a = left, *b = right;
    return COMPARE((uintptr_t)a->site, (uintptr_t)b->site);
}

static struct row *row_of(struct tally *tally, struct target *target, struct site *site)
{
    struct row *const *found = tfind(&(struct row){.site = site}, &tally->by_site, compare_sites);
    if (found)
        return *found;
    struct row *row = must_allocate(1, sizeof *row);
    *row = (struct row){.site = site, .target = target, .shown = passes_filter(tally, &site->info)};
    if (!tsearch(row, &tally->by_site, compare_sites))
        exit((int)report(STATUS_REFUSED, "out of memory"));
    tally->rows = (struct row **)must_grow((void *)tally->rows, &tally->capacity, tally->count + 1,
                                           sizeof(struct row *));
    tally->rows[tally->count++] = row;
    return row;
}

enum status tally_read_sites(struct tally *tally, const struct targets *targets)
{
    for (size_t i = 0; i < targets->count; i++) {
        struct target *target = targets->items[i];
        struct site_list list = {0};
        enum status status = target->kind->sites ? target->kind->sites(target, &list) : STATUS_DONE;
        if (status != STATUS_DONE)
            return status;
        for (size_t k = 0; k < list.count; k++)
            row_of(tally, target, list.sites[k]);
    }
    return STATUS_DONE;
}

static void keep_record(struct tally *tally, const struct wake_entry *entry)
{
    struct kept_record *kept = &tally->latest[tally->latest_count++ % LATEST_MAX];
    kept->words = must_grow(kept->words, &kept->capacity, entry->words, sizeof *kept->words);
    if (entry->words)
        memcpy(kept->words, entry->payload, entry->words * sizeof *kept->words);
    kept->entry = *entry;
    kept->entry.payload = kept->words;
}

static void meter_add(struct meter *meter, uint64_t count, bool fresh)
{
    meter->total += count;
    meter->fresh += fresh ? count : 0;
}

void tally_count(struct tally *tally, struct target *target, const struct event *event)
{
    bool fresh = event->entry.ns >= tally->start_ns;
    if (event->kind == EVENT_LOST)
        meter_add(&tally->lost, event->count, fresh);
    if (!event_is_record(event))
        return;
    struct row *row = row_of(tally, target, event->site);
    meter_add(&row->meter, 1, fresh);
    meter_add(&tally->recorded, 1, fresh);
    if (row->shown)
        keep_record(tally, &event->entry);
}

static void meter_update(struct meter *meter, double seconds)
{
    meter->rate = (double)meter->fresh / seconds;
    meter->fresh = 0;
}

void tally_update_rates(struct tally *tally, double seconds)
{
    meter_update(&tally->recorded, seconds);
    meter_update(&tally->lost, seconds);
    for (size_t i = 0; i < tally->count; i++)
        meter_update(&tally->rows[i]->meter, seconds);
}

void tally_set_filter(struct tally *tally, const char *filter)
{
    struct wake_rule_error error;
    snprintf(tally->filter, sizeof tally->filter, "%s", filter);
    wake_rules_free(&tally->selector);
    tally->selector = (struct wake_rules){0};
    /* What fails to parse leaves the selector empty, and so counts as words. */
    if (strchr(filter, ' '))
        wake_rules_parse_selector(&tally->selector, filter, strlen(filter), &error);
    for (size_t i = 0; i < tally->count; i++)
        tally->rows[i]->shown = passes_filter(tally, &tally->rows[i]->site->info);
}

static int compare_places(const struct row *a, const struct row *b)
{
    const struct wake_site_info *first = &a->site->info, *second = &b->site->info;
    int by_file = strcmp(first->file, second->file);
    if (by_file)
        return by_file;
    if (first->line != second->line)
        return COMPARE(first->line, second->line);
    return first->level != second->level ? COMPARE(first->level, second->level)
                                         : compare_sites(a, b);
}

static int compare_rows(const void *left, const void *right, void *context)
{
    const struct row *a = *(struct row *const *)left, *b = *(struct row *const *)right;
    enum order order = *(const enum order *)context;
    if (a->shown != b->shown)
        return a->shown ? -1 : 1;
    int busier = order == ORDER_RATE ? COMPARE(b->meter.rate, a->meter.rate) : 0;
    if (!busier && order != ORDER_PLACE)
        busier = COMPARE(b->meter.total, a->meter.total);
    return busier ? busier : compare_places(a, b);
}

void tally_sort(struct tally *tally)
{
    if (tally->count)
        qsort_r((void *)tally->rows, tally->count, sizeof(struct row *), compare_rows,
                &tally->order);
    tally->shown_count = 0;
    while (tally->shown_count < tally->count && tally->rows[tally->shown_count]->shown)
        tally->shown_count++;
}
