/*
 * What a clean exit does with its own trace. It may be in a sandbox or have lost its privileges, so
 * it can neither touch other traces nor delete its own. But it can give back its own pages.
 */
#ifndef WAKE_RUNTIME_PRUNE_AT_EXIT_H
#define WAKE_RUNTIME_PRUNE_AT_EXIT_H

#include "lib/runtime/state/runtime.h"

/* Leaves the trace whole, thinned or empty: the most that the folder has room for. */
void wake_prune_at_exit(struct wake_runtime *runtime);

#endif
