/* Moving a lane to a new chunk, whose size follows how busy the lane is. */
#ifndef WAKE_RUNTIME_WRITE_NEXT_CHUNK_H
#define WAKE_RUNTIME_WRITE_NEXT_CHUNK_H

#include "lib/runtime/state/thread.h"

/* A record on its way into a lane. */
struct wake_append {
    struct wake_thread *thread;
    struct wake_lane *lane;
    enum wake_worth worth;
    uint64_t began; /* the number of the chunk with its first fragment, or 0 */
};

/*
 * The chunk has room for `least` words, and if that can be had for `most`. False if there is none.
 */
bool wake_lane_next_chunk(const struct wake_append *append, size_t least, size_t most);

/* Step 5 of lib/format/chunk.h, once the record is whole. */
void wake_lane_settle(const struct wake_append *append);

/* Whether a thread may have a lane for each worth. Otherwise its main lane takes all records. */
bool wake_thread_may_spread(const struct wake_thread *thread);

#endif
