/* What `top` knows: how often each site records, and the latest records. */
#ifndef WAKE_TOOL_COMMANDS_TOP_SITE_COUNTS_H
#define WAKE_TOOL_COMMANDS_TOP_SITE_COUNTS_H

#include "tool/targets/resolve.h"

struct rate_counter {
    uint64_t total, fresh; /* fresh: since the rate was last worked out */
    double rate;           /* a second */
};

struct site_row {
    struct site *site;
    struct target *target;
    struct rate_counter counter;
    bool shown; /* it passes the filter */
};

enum order { ORDER_RATE, ORDER_TOTAL, ORDER_PLACE, ORDER_COUNT };
enum { LATEST_MAX = 64, FILTER_MAX = 256 };

/* A record with its own copy of the payload. */
struct latest_record {
    struct wake_entry entry;
    uint64_t *words;
    size_t capacity;
};

/* All zero is an empty set of counts. */
struct site_counts {
    void *by_site;          /* a tree */
    struct site_row **rows; /* after site_counts_sort the shown ones come first */
    size_t count, capacity, shown_count;
    enum order order;

    struct rate_counter recorded, lost;
    uint64_t start_ns; /* older events count in totals, but not in rates */

    char filter[FILTER_MAX];
    struct wake_rules selector; /* the filter, if it is one; else empty */

    struct latest_record latest[LATEST_MAX]; /* a ring, of shown sites alone */
    uint64_t latest_count;
};

#define SCOPED_SITE_COUNTS __attribute__((cleanup(site_counts_free))) struct site_counts
void site_counts_free(struct site_counts *counts);

/* Adds rows for new sites, and brings the flags of all up to date. */
enum status site_counts_read_sites(struct site_counts *counts, const struct targets *targets);
void site_counts_count(struct site_counts *counts, struct target *target,
                       const struct event *event);
void site_counts_update_rates(struct site_counts *counts, double seconds);
/* A selector, or else words that must all occur in a site's description. */
void site_counts_set_filter(struct site_counts *counts, const char *filter);
void site_counts_sort(struct site_counts *counts);

#endif
