/* Finding a chunk: a fresh one while the pool can grow, and then the oldest that nobody needs. */
#ifndef WAKE_RUNTIME_WRITE_POOL_H
#define WAKE_RUNTIME_WRITE_POOL_H

#include "lib/runtime/state/runtime.h"

/* Step 1 of lib/format/chunk.h: sets a chunk's state to `claim`. False if every chunk is in use. */
bool wake_pool_take(struct wake_runtime *runtime, uint64_t claim, uint32_t tid, uint32_t *index);

#endif
