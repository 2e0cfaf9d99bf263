#include "tool/commands/stats/totals.h"

#include <stdlib.h>

#include "tool/base/allocate.h"
#include "tool/base/tree.h"

static int compare_sites(const void *left, const void *right)
{
    const struct wake_site_info *a = ((const struct site_total *)left)->site;
    const struct wake_site_info *b = ((const struct site_total *)right)->site;
    int order = strcmp(a->file, b->file);
    order = order ? order : compare_numbers(a->line, b->line);
    order = order ? order : strcmp(a->format, b->format);
    order = order ? order : strcmp(a->func, b->func);
    order = order ? order : strcmp(a->module, b->module);
    order = order ? order : strcmp(a->class_name, b->class_name);
    order = order ? order : (int)a->kind - (int)b->kind;
    order = order ? order : (int)a->level - (int)b->level;
    return order ? order : (int)a->detail - (int)b->detail;
}

static struct site_total *find_total(struct totals *totals, const struct wake_site_info *site)
{
    struct site_total key = {.site = site};
    struct site_total *total = tree_find(&totals->by_site, &key, compare_sites);
    if (total)
        return total;
    total = memcpy(must_allocate(1, sizeof key), &key, sizeof key);
    tree_add(&totals->by_site, total, compare_sites);
    totals->items = (struct site_total **)must_grow((void *)totals->items, &totals->capacity,
                                                    totals->count + 1, sizeof(void *));
    return totals->items[totals->count++] = total;
}

static struct site_total *total_of(struct totals *totals, const struct wake_site_info *site)
{
    size_t slot = (uintptr_t)site / sizeof(struct site) % RECENT_TOTALS;
    if (totals->recent[slot].site != site) {
        totals->recent[slot].site = site;
        totals->recent[slot].total = find_total(totals, site);
    }
    return totals->recent[slot].total;
}

static void add_duration(struct site_total *total, uint64_t ns)
{
    if (!total->durations)
        total->durations = must_allocate(1, sizeof *total->durations);
    histogram_add(total->durations, ns);
}

void totals_add(struct totals *totals, const struct event *event)
{
    struct call_position position = open_calls_add(&totals->calls, event);
    if (position.paired)
        add_duration(total_of(totals, position.entry), position.duration_ns);
    if (event->kind == EVENT_LOST || event->kind == EVENT_SKIPPED)
        totals->missing += event->count;
    if (!event->site)
        return;
    const struct wake_site_info *site = &event->site->info;
    /* A scope's two records are one call. */
    if (event->kind == EVENT_LIMITED)
        total_of(totals, site)->limited += event->count;
    else if (!position.paired || site->kind != WAKE_KIND_SCOPE_)
        total_of(totals, site)->count++;
}

static int most_frequent_first(const void *left, const void *right)
{
    const struct site_total *a = *(struct site_total *const *)left;
    const struct site_total *b = *(struct site_total *const *)right;
    return a->count != b->count ? compare_numbers(b->count, a->count) : compare_sites(a, b);
}

void totals_sort(struct totals *totals)
{
    if (totals->count)
        qsort((void *)totals->items, totals->count, sizeof(void *), most_frequent_first);
}

static void free_total(void *entry)
{
    struct site_total *total = entry;
    if (total->durations)
        histogram_free(total->durations);
    free(total->durations);
    free(total);
}

void totals_free(struct totals *totals)
{
    tdestroy(totals->by_site, free_total);
    free((void *)totals->items);
    open_calls_free(&totals->calls);
}
