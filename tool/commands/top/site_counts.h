/* What `top` knows: how often each site records, and the latest records. */
#ifndef WAKE_TOOL_COMMANDS_TOP_SITE_COUNTS_H
#define WAKE_TOOL_COMMANDS_TOP_SITE_COUNTS_H

#include "tool/targets/resolve.h"

struct meter {
    uint64_t total, fresh; /* fresh: since the rate was last worked out */
    double rate;           /* a second */
};

struct row {
    struct site *site;
    struct target *target;
    struct meter meter;
    bool shown; /* it passes the filter */
};

enum order { ORDER_RATE, ORDER_TOTAL, ORDER_PLACE, ORDER_COUNT };
enum { LATEST_MAX = 64, FILTER_MAX = 256 };

/* A record with its own copy of the payload. */
struct kept_record {
    struct wake_entry entry;
    uint64_t *words;
    size_t capacity;
};

/* All zero is an empty tally. */
struct tally {
    void *by_site;     /* for tsearch */
    struct row **rows; /* after tally_sort the shown ones come first */
    size_t count, capacity, shown_count;
    enum order order;

    struct meter recorded, lost;
    uint64_t start_ns; /* older events count in totals, but not in rates */

    char filter[FILTER_MAX];
    struct wake_rules selector; /* the filter, if it is one; else empty */

    struct kept_record latest[LATEST_MAX]; /* a ring, of shown sites alone */
    uint64_t latest_count;
};

#define SCOPED_TALLY __attribute__((cleanup(tally_free))) struct tally
void tally_free(struct tally *tally);

/* Adds rows for new sites, and brings the flags of all up to date. */
enum status tally_read_sites(struct tally *tally, const struct targets *targets);
void tally_count(struct tally *tally, struct target *target, const struct event *event);
void tally_update_rates(struct tally *tally, double seconds);
/* A selector, or else words that must all occur in a site's description. */
void tally_set_filter(struct tally *tally, const char *filter);
void tally_sort(struct tally *tally);

#endif
