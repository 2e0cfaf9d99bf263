/* Which ended runs are thinned or deleted, and in what order. */
#ifndef WAKE_RUNTIME_PRUNE_POLICY_H
#define WAKE_RUNTIME_PRUNE_POLICY_H

#include "lib/runtime/prune/scan.h"

/*
 * Works until `scan->bytes` is at most `aim`, or all that is left is spared. It begins to delete
 * deaths only if thinning leaves more than `cap`.
 */
void wake_prune_to(struct wake_scan *scan, uint64_t cap, uint64_t aim);

#endif
