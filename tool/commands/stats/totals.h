/* What each site adds up to. Equal sites of several targets count as one. */
#ifndef WAKE_TOOL_COMMANDS_STATS_TOTALS_H
#define WAKE_TOOL_COMMANDS_STATS_TOTALS_H

#include "tool/commands/stats/histogram.h"
#include "tool/model/calls.h"

struct site_total {
    const struct wake_site_info *site;
    uint64_t count, limited;
    struct histogram *durations; /* of the calls that it entered; NULL if none was seen to end */
};

enum { RECENT_TOTALS = 1024 };

/* All zero is empty. */
struct totals {
    struct site_total **items;
    size_t count, capacity;
    uint64_t missing; /* records that were lost or skipped */

    void *by_site; /* a tree */
    struct {
        const struct wake_site_info *site;
        struct site_total *total;
    } recent[RECENT_TOTALS];
    struct open_calls calls;
};

void totals_add(struct totals *totals, const struct event *event);
/* The most frequent first. */
void totals_sort(struct totals *totals);
void totals_free(struct totals *totals);

#endif
