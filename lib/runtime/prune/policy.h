/* Which ended runs are thinned or deleted, and in what order. */
#ifndef WAKE_RUNTIME_PRUNE_POLICY_H
#define WAKE_RUNTIME_PRUNE_POLICY_H

#include "lib/runtime/prune/scan.h"

/*
 * Brings the ended traces within `cap`, but for those that are spared. Below that it only deletes
 * the clean exits that the exit of `program` would push out, to judge by its earlier runs.
 */
void wake_prune_scanned(struct wake_scan *scan, uint64_t cap, uint64_t program);

#endif
