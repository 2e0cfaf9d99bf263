/* Checking, finding and reading the blocks of a file that may be cut, damaged or still growing. */
#ifndef WAKE_TOOL_ARCHIVE_BLOCK_H
#define WAKE_TOOL_ARCHIVE_BLOCK_H

#include <zstd.h>

#include "tool/archive/layout.h"
#include "tool/base/bytes.h"

uint64_t archive_header_check(const struct archive_header *header);
/* Fills in the mark, `stored` and both checksums. */
void block_seal(struct block_header *header, uint64_t id, const void *stored, size_t length);
/* The last bytes of a summary. With them a reader can trust it and leave the body unread. */
uint32_t block_summary_check(const void *summary, size_t length);

struct block {
    uint64_t offset;
    struct block_header header;
};

static inline uint64_t block_end(const struct block *block)
{
    return block->offset + sizeof block->header + block->header.stored;
}

static inline bool block_is_in_catalog(const struct block_header *header)
{
    return (header->kind >= BLOCK_SITES && header->kind <= BLOCK_CRASH) ||
           header->kind >= BLOCK_MEMBER;
}

struct block_file {
    int fd;
    uint64_t id, size;
    struct wake_buffer stored, expanded;
    ZSTD_DCtx *zstd;
};

enum block_verdict { BLOCK_WHOLE, BLOCK_CUT, BLOCK_BAD };

void block_file_measure(struct block_file *file);
/* Gives back the memory that reading bodies took. */
void block_file_rest(struct block_file *file);

/* Reads a header, and says whether it is sound and its body lies within the measured size. */
enum block_verdict block_at(struct block_file *file, uint64_t offset, struct block *block);
/* The first whole block at `offset` or after it. */
bool block_from(struct block_file *file, uint64_t offset, struct block *block);
/* The first whole block that starts in [from, to), and the last one of the file. */
bool block_find(struct block_file *file, uint64_t from, uint64_t to, struct block *block);
bool block_find_last(struct block_file *file, struct block *block);

/* Whether its body has the right checksum. */
bool block_is_sound(struct block_file *file, const struct block *block);
/* False if it is damaged. The body lasts until the next call, and is aligned for any type. */
bool block_read_body(struct block_file *file, const struct block *block, struct byte_cursor *body);
/* False if it has none, or a damaged one. It lasts until the next body or summary is read. */
bool block_read_summary(struct block_file *file, const struct block *block,
                        struct byte_cursor *summary);

#endif
