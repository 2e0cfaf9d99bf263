/*
 * Which sites are hot. A site starts rare: its records take the slow path, into chunks that chatter
 * does not push out. It becomes hot, and gets the fast path, once it has made 64 records more than
 * two a second allow. All processes of a trace count that together.
 *
 * The fast path counts nothing. So every few seconds all hot sites are put on probation, and those
 * that record twice within half a second are hot again.
 */
#ifndef WAKE_RUNTIME_WRITE_SITE_RATE_H
#define WAKE_RUNTIME_WRITE_SITE_RATE_H

#include "lib/runtime/write/lane.h"
#include "lib/runtime/write/site_cache.h"

/* `row` is NULL for a site that is made at run time, and then `info` describes it. */
struct wake_rated_site {
    struct wake_site_cache *cache;
    const struct wake_site *row;
    const struct wake_site_info *info;
};

/* Sets `worth` and `history` of a record that the site is about to make. */
void wake_site_rate_judge(struct wake_runtime *runtime, const struct wake_rated_site *site,
                          struct wake_new_record *record);

/* Starts a probation if one is due at the time `ns`. Call it outside any lane. */
void wake_site_rates_review(struct wake_runtime *runtime, uint64_t ns);

#endif
