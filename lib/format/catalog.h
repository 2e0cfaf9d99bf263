/*
 * The catalog: blocks in the heap, found through hashed lists. Adding takes no lock, and a death
 * leaves nothing half done. A block is never removed, and its body never changes.
 *
 * A writer
 *   1. reserves room by a swap of `heap_top`, and fills the block, which nobody else can find yet;
 *   2. links it in by a swap of its list's head;
 *   3. adds one to `block_count`, which tells a follower to walk the lists again.
 * The swap of step 2 pairs with a reader's load of the head. Without that order a reader could find
 * a block before its bytes. A reader copies the body, and trusts the copy only if its checksum
 * fits.
 */
#ifndef WAKE_FORMAT_CATALOG_H
#define WAKE_FORMAT_CATALOG_H

#include "lib/base/buffer.h"
#include "lib/format/image.h"

/* A block whose body lies inside the image, with private copies of the fields that say so. */
struct wake_block_ref {
    struct wake_block *block;
    uint64_t offset, checksum;
    uint32_t kind, size;
};

/* All zero is the start. */
struct wake_catalog_walk {
    uint32_t bucket; /* the one after that being walked */
    uint64_t next;
    uint64_t landmark, steps; /* to notice a list that runs in a circle */
    uint64_t damage;          /* an offset that led nowhere, or 0 */
};

bool wake_catalog_next(struct wake_image *image, struct wake_catalog_walk *walk,
                       struct wake_block_ref *found);

/* Fills in `kind`, `size` and `checksum` for a body. */
struct wake_block_ref wake_block_describe(enum wake_block_kind kind, const void *body, size_t size);
/* Finds the block that `wanted` describes, and fills in the rest. */
bool wake_catalog_find(struct wake_image *image, struct wake_block_ref *wanted);
/* Writes it, with `extra` zero bytes behind, for the caller to finish and then link. */
bool wake_block_write(struct wake_image *image, struct wake_block_ref *wanted, const void *body,
                      uint64_t extra);
void wake_catalog_link(struct wake_image *image, const struct wake_block_ref *written);

/* Replaces `body` with a private copy; false if that fails its checksum. */
bool wake_block_read(const struct wake_block_ref *found, struct wake_buffer *body);

/* The offset of the extra bytes. */
static inline uint64_t wake_block_extra(const struct wake_block_ref *found)
{
    return found->offset + sizeof(struct wake_block) + wake_round_up(found->size, 8);
}

#endif
