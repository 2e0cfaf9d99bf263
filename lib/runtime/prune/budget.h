/* How the room of a folder, WAKELOG_DIR_SIZE, is shared out. */
#ifndef WAKE_RUNTIME_PRUNE_BUDGET_H
#define WAKE_RUNTIME_PRUNE_BUDGET_H

#include "lib/runtime/prune/room_count.h"
#include "lib/runtime/state/runtime.h"

/* What the counts and the folder itself take. */
enum { WAKE_BUDGET_OVERHEAD = 32 << 10 };

/* Whole traces leave this much for thinned ones. */
static inline uint64_t wake_budget_margin(uint64_t cap)
{
    return cap / 8;
}

/* Pruning frees this much beyond need, so that scans stay rare. */
static inline uint64_t wake_budget_slack(uint64_t cap)
{
    return cap / 16;
}

/* A start makes room for its own trace, up to this size. */
static inline uint64_t wake_budget_largest(uint64_t cap)
{
    return cap / 2;
}

/* What the children of privileged programs may take in all. */
static inline uint64_t wake_budget_of_children(uint64_t allowed)
{
    return allowed / 3 * 2;
}

/* What they have taken, as far as that can be believed. */
static inline uint64_t wake_budget_children_took(const struct wake_pruning *pruning)
{
    uint64_t most = wake_budget_of_children(pruning->allowed);
    uint64_t bytes = pruning->children ? wake_counted(pruning->children->ended.bytes) : 0;
    return bytes < most ? bytes : most;
}

#endif
