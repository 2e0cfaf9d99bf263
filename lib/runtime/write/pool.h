/*
 * Finding units for a chunk: fresh ones while the pool can grow, then the oldest that nobody needs.
 */
#ifndef WAKE_RUNTIME_WRITE_POOL_H
#define WAKE_RUNTIME_WRITE_POOL_H

#include "lib/runtime/state/runtime.h"

struct wake_chunk_request {
    uint64_t claim;       /* the chunk's state */
    uint32_t least, most; /* units */
    bool is_kept;         /* it will hold rare or severe records */
};

struct wake_unit_run {
    uint32_t first, count;
};

/* Step 1 of lib/format/chunk.h. The count is 0 if every unit is in use. */
struct wake_unit_run wake_pool_take(struct wake_runtime *runtime,
                                    const struct wake_chunk_request *request);

#endif
