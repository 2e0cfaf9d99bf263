/* Keeping the ended traces of a folder within their room. Only this user's are touched. */
#ifndef WAKE_RUNTIME_PRUNE_PRUNE_H
#define WAKE_RUNTIME_PRUNE_PRUNE_H

#include "lib/runtime/state/runtime.h"

/* Before a trace of this geometry is made there. Any number of programs may prune at once. */
void wake_prune(struct wake_runtime *runtime, int folder, const struct wake_geometry *geometry);
/* Once the new trace has this name. */
void wake_prune_add_trace(struct wake_runtime *runtime, int folder, const char *name);
/* For a child that may drop its privileges: see room_count.h. */
void wake_prune_leave_count(struct wake_runtime *runtime);

#endif
