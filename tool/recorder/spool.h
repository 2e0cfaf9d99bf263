/* Blocks that wait to be kept or skipped, oldest first. They lie in files with no name. */
#ifndef WAKE_TOOL_RECORDER_SPOOL_H
#define WAKE_TOOL_RECORDER_SPOOL_H

#include "tool/archive/block.h"
#include "tool/archive/encoder.h"

struct spooled_block {
    struct block block;
    struct block_totals totals;
    uint64_t next_counter; /* what lies before this has been dealt with */
    bool is_done;
    unsigned file;
};

/* One file fills while the other is used up and emptied, so they hold twice the queue at most. */
struct spool {
    struct block_file files[2];
    size_t held[2]; /* blocks in each */
    unsigned filling;
    struct spooled_block *blocks;
    size_t first, end, capacity;
};

/* False, with errno set, if the files cannot be made. It must be closed either way. */
bool spool_open(struct spool *spool);
void spool_close(struct spool *spool);

/* NULL, with errno set, if it cannot be written. */
struct spooled_block *spool_add(struct spool *spool, struct packed_block *packed,
                                const struct block_totals *totals);
bool spool_read(struct spool *spool, const struct spooled_block *spooled, struct byte_cursor *body);
/* Lets go of the oldest blocks, as far as they are done. */
void spool_trim(struct spool *spool);

#endif
