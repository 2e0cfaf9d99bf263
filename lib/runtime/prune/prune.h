/* Keeping the ended traces of a folder within their room. Only this user's are touched. */
#ifndef WAKE_RUNTIME_PRUNE_PRUNE_H
#define WAKE_RUNTIME_PRUNE_PRUNE_H

#include "lib/runtime/state/runtime.h"

/* Before a trace is made there. Any number of programs may prune at once. */
void wake_prune(struct wake_runtime *runtime, int folder);
/* Once the new trace has this name. */
void wake_prune_add_trace(struct wake_runtime *runtime, int folder, const char *name);
/* Thins the trace if the folder has no room for it. Calls nothing that a sandbox would forbid. */
void wake_prune_at_exit(struct wake_runtime *runtime);

#endif
