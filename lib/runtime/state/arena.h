/* The runtime's small allocations, which are never freed. */
#ifndef WAKE_RUNTIME_STATE_ARENA_H
#define WAKE_RUNTIME_STATE_ARENA_H

#include "lib/runtime/state/runtime.h"

/* Zeroed memory for the life of the process, or NULL. Needs the lock. */
void *wake_allocate(struct wake_runtime *runtime, size_t size);

#endif
