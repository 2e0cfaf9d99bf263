/* Compresses the body of a block. */
#ifndef WAKE_TOOL_ARCHIVE_PACK_H
#define WAKE_TOOL_ARCHIVE_PACK_H

#include <zstd.h>

#include "tool/archive/layout.h"
#include "tool/base/bytes.h"

/* A block that is ready to be stored, but for its place in a file. All zero is an empty one. */
struct packed_block {
    struct block_header header;
    struct wake_buffer summary; /* set before packing; may stay empty */
    struct wake_buffer bytes;   /* room for the header, then the summary and the stored body */
    struct wake_buffer pending; /* small parts, which share a frame */
    ZSTD_CCtx *zstd;
};

/* What a part of a body is like, which decides how hard zstd looks for repeats in it. */
enum compression_hint { HINT_TEXT, HINT_NUMBERS, HINT_AS_IT_IS, HINT_WORTH_TIME };

struct body_part {
    const struct wake_buffer *bytes;
    enum compression_hint hint;
};

/* The body is the parts, one after the other. Sets the kind and sizes, and zeroes the rest. */
void block_pack(struct packed_block *block, enum block_kind kind, const struct body_part *parts,
                size_t count);
void packed_block_free(struct packed_block *block);

#endif
