#include "tool/commands/top/site_counts.h"
#include "tool/base/tree.h"

#include <stdio.h>
#include <stdlib.h>

void site_counts_free(struct site_counts *counts)
{
    tdestroy(counts->by_site, free);
    free((void *)counts->rows);
    wake_rules_free(&counts->selector);
    for (size_t i = 0; i < LATEST_MAX; i++)
        free(counts->latest[i].words);
}

static bool mentions(const struct wake_site_info *site, const char *word)
{
    char place[1024];
    snprintf(place, sizeof place, "%s:%u", site->file, site->line);
    return strcasestr(place, word) || strcasestr(site->func, word) ||
           strcasestr(site->module, word) || strcasestr(site->format, word) ||
           strcasecmp(wake_level_name(site->level), word) == 0;
}

static bool passes_filter(const struct site_counts *counts, const struct wake_site_info *site)
{
    if (wake_rules_count(&counts->selector))
        return wake_rules_match(&counts->selector, site);
    char words[FILTER_MAX], *rest = words;
    memcpy(words, counts->filter, sizeof words);
    for (const char *word; (word = strsep(&rest, " "));)
        if (*word && !mentions(site, word))
            return false;
    return true;
}

static int compare_sites(const void *left, const void *right)
{
    const struct site_row *a = left, *b = right;
    return compare_numbers((uintptr_t)a->site, (uintptr_t)b->site);
}

static struct site_row *row_of(struct site_counts *counts, struct target *target, struct site *site)
{
    struct site_row *row =
        tree_find(&counts->by_site, &(struct site_row){.site = site}, compare_sites);
    if (row)
        return row;
    row = must_allocate(1, sizeof *row);
    *row = (struct site_row){
        .site = site, .target = target, .shown = passes_filter(counts, &site->info)};
    tree_add(&counts->by_site, row, compare_sites);
    counts->rows = (struct site_row **)must_grow((void *)counts->rows, &counts->capacity,
                                                 counts->count + 1, sizeof(struct site_row *));
    counts->rows[counts->count++] = row;
    return row;
}

enum status site_counts_read_sites(struct site_counts *counts, const struct targets *targets)
{
    for (size_t i = 0; i < targets->count; i++) {
        struct target *target = targets->items[i];
        struct site_list list = {0};
        enum status status = target->kind->sites ? target->kind->sites(target, &list) : STATUS_DONE;
        if (status != STATUS_DONE)
            return status;
        for (size_t k = 0; k < list.count; k++)
            row_of(counts, target, list.sites[k]);
    }
    return STATUS_DONE;
}

static void keep_record(struct site_counts *counts, const struct wake_entry *entry)
{
    struct latest_record *kept = &counts->latest[counts->latest_count++ % LATEST_MAX];
    kept->words = must_grow(kept->words, &kept->capacity, entry_words(entry), sizeof *kept->words);
    kept->entry = *entry;
    entry_keep(&kept->entry, kept->words);
}

static void rate_counter_add(struct rate_counter *counter, uint64_t count, bool fresh)
{
    counter->total += count;
    counter->fresh += fresh ? count : 0;
}

void site_counts_count(struct site_counts *counts, struct target *target, const struct event *event)
{
    bool fresh = event->entry.ns >= counts->start_ns;
    if (event->kind == EVENT_LOST)
        rate_counter_add(&counts->lost, event->count, fresh);
    if (!event_is_record(event))
        return;
    struct site_row *row = row_of(counts, target, event->site);
    rate_counter_add(&row->counter, 1, fresh);
    rate_counter_add(&counts->recorded, 1, fresh);
    if (row->shown && (!wake_rules_have_conditions(&counts->selector) ||
                       wake_rules_match_call(&counts->selector, &event->entry)))
        keep_record(counts, &event->entry);
}

static void rate_counter_update(struct rate_counter *counter, double seconds)
{
    counter->rate = (double)counter->fresh / seconds;
    counter->fresh = 0;
}

void site_counts_update_rates(struct site_counts *counts, double seconds)
{
    rate_counter_update(&counts->recorded, seconds);
    rate_counter_update(&counts->lost, seconds);
    for (size_t i = 0; i < counts->count; i++)
        rate_counter_update(&counts->rows[i]->counter, seconds);
}

void site_counts_set_filter(struct site_counts *counts, const char *filter)
{
    struct wake_rule_error error;
    snprintf(counts->filter, sizeof counts->filter, "%s", filter);
    wake_rules_free(&counts->selector);
    counts->selector = (struct wake_rules){0};
    /* What fails to parse leaves the selector empty, and so counts as words. */
    if (strchr(filter, ' '))
        wake_rules_parse_selector(&counts->selector, filter, strlen(filter), &error);
    for (size_t i = 0; i < counts->count; i++)
        counts->rows[i]->shown = passes_filter(counts, &counts->rows[i]->site->info);
}

static int compare_places(const struct site_row *a, const struct site_row *b)
{
    const struct wake_site_info *first = &a->site->info, *second = &b->site->info;
    int by_file = strcmp(first->file, second->file);
    if (by_file)
        return by_file;
    if (first->line != second->line)
        return compare_numbers(first->line, second->line);
    return first->level != second->level ? compare_numbers(first->level, second->level)
                                         : compare_sites(a, b);
}

static int compare_rates(double a, double b)
{
    return (a > b) - (a < b);
}

static int compare_rows(const void *left, const void *right, void *context)
{
    const struct site_row *a = *(struct site_row *const *)left,
                          *b = *(struct site_row *const *)right;
    enum order order = *(const enum order *)context;
    if (a->shown != b->shown)
        return a->shown ? -1 : 1;
    int busier = order == ORDER_RATE ? compare_rates(b->counter.rate, a->counter.rate) : 0;
    if (!busier && order != ORDER_PLACE)
        busier = compare_numbers(b->counter.total, a->counter.total);
    return busier ? busier : compare_places(a, b);
}

void site_counts_sort(struct site_counts *counts)
{
    if (counts->count)
        qsort_r((void *)counts->rows, counts->count, sizeof(struct site_row *), compare_rows,
                &counts->order);
    counts->shown_count = 0;
    while (counts->shown_count < counts->count && counts->rows[counts->shown_count]->shown)
        counts->shown_count++;
}
