/* Which ended runs are thinned or deleted, and in what order. */
#ifndef WAKE_RUNTIME_PRUNE_POLICY_H
#define WAKE_RUNTIME_PRUNE_POLICY_H

#include "lib/runtime/prune/scan.h"

/*
 * Each works until `scan->bytes` is at most `aim`, or all that is left is spared. The first deletes
 * clean exits and thins deaths. The second, which needs the first, deletes the traces of children
 * that left without an exit, and then deaths if more than `cap` is left.
 */
void wake_prune_gently(struct wake_scan *scan, uint64_t aim);
void wake_prune_deaths(struct wake_scan *scan, uint64_t cap, uint64_t aim);

#endif
