/*
 * Which sites are hot. A site starts rare: its records take the slow path, into chunks that chatter
 * does not push out. Once it is 2 KiB ahead of two records a second it is in a burst. Those records
 * have chunks of their own, so they push out no rare ones, and the site still holds its last four.
 * It becomes hot, and gets the fast path, 256 records ahead. All processes of a trace count
 * together.
 *
 * The fast path counts nothing. So every few seconds all hot sites are put on probation, from when
 * they earn two records a second again. Those that go faster are hot again.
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
