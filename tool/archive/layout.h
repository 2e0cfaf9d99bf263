/*
 * The bytes of an archive, little-endian. docs/archive-format.md walks through them.
 *
 *   file header | block | block | ...          block: header | summary | body
 *
 * A file is only ever appended to, and has no index that a killed recorder could fail to write.
 * Each block header carries running totals, which a binary search can use, and a link to the last
 * block of the catalog.
 */
#ifndef WAKE_TOOL_ARCHIVE_LAYOUT_H
#define WAKE_TOOL_ARCHIVE_LAYOUT_H

#include <stdint.h>

#define ARCHIVE_MAGIC "\x89WAKZ\r\n\x1a"
#define BLOCK_MARK "\xb7WZ\xf1"

enum {
    ARCHIVE_VERSION = 2,
    ARCHIVE_FEATURES = 0,
    BLOCK_SIZE_MAX = 16 << 20,   /* of a body, stored or expanded */
    BLOCK_WORDS_MAX = 384 << 10, /* of the rows of one block: see rows.h */
    ARCHIVE_SITE_IDS = 1 << 21,
};

struct archive_header {
    char magic[8];
    uint32_t version;
    uint32_t features; /* a reader refuses a bit that it does not know */
    uint64_t id;    /* of the recording; it seeds every checksum, so no text can pose as a block */
    uint64_t part;  /* its place among rotated files, from 1 */
    uint64_t check; /* of the above */
};

/* A reader skips a kind that it does not know. */
enum block_kind {
    BLOCK_RECORDS = 1,
    BLOCK_SITES, /* these three, and all from BLOCK_MEMBER on, make up the catalog */
    BLOCK_PROGRAM,
    BLOCK_CRASH,
    BLOCK_END,         /* the recording is complete */
    BLOCK_CONTINUED,   /* this file is complete, and the next part follows */
    BLOCK_RESUMED,     /* another recorder goes on from here, perhaps with a new counter */
    BLOCK_MEMBER = 16, /* how one run stood, with its stacks: see member.h */
};

struct block_header {
    char mark[4];
    uint16_t kind;
    uint16_t summary; /* its length: see summary.h */
    uint32_t stored;  /* bytes that follow, with the summary */
    uint32_t size;    /* of the body, which is zstd frames unless it is stored at this size */
    uint32_t records;
    uint32_t body_check;
    uint64_t catalog;        /* offset of the last catalog block before this one, or 0 */
    uint64_t records_before; /* in the recording; for version 1, in this file */
    uint64_t latest_ns;      /* of anything in this file, up to the end of this block */
    uint64_t first_counter;  /* the lowest in this block */
    uint64_t check;          /* of the above */
};

#endif
