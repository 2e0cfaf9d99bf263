#include "lib/format/catalog.h"

#include "lib/base/hash.h"

static bool block_at(struct wake_image *image, uint64_t offset, struct wake_block_ref *found)
{
    struct wake_block *block =
        offset >= image->geometry.heap ? wake_image_at(image, offset, sizeof *block) : NULL;
    if (!block)
        return false;
    *found = (struct wake_block_ref){block, offset, block->checksum, block->kind, block->size};
    /* The compiler must not load the size again after this check. */
    atomic_signal_fence(memory_order_seq_cst);
    /* The whole may lie in another mapping than its start alone. */
    found->block = wake_image_at(image, offset, sizeof *block + (uint64_t)found->size);
    return found->kind && found->block;
}

static void start_bucket(struct wake_image *image, struct wake_catalog_walk *walk, uint32_t bucket)
{
    *walk =
        (struct wake_catalog_walk){bucket + 1, image->header->blocks[bucket], 0, 0, walk->damage};
}

static bool next_in_bucket(struct wake_image *image, struct wake_catalog_walk *walk,
                           struct wake_block_ref *found)
{
    uint64_t offset = walk->next;
    if (!offset)
        return false;
    if (offset == walk->landmark || !block_at(image, offset, found)) {
        walk->damage = offset;
        return false;
    }
    walk->steps++;
    if (!(walk->steps & (walk->steps - 1)))
        walk->landmark = offset;
    walk->next = found->block->next;
    return true;
}

bool wake_catalog_next(struct wake_image *image, struct wake_catalog_walk *walk,
                       struct wake_block_ref *found)
{
    while (!next_in_bucket(image, walk, found)) {
        if (walk->bucket == WAKE_BLOCK_BUCKETS)
            return false;
        start_bucket(image, walk, walk->bucket);
    }
    return true;
}

struct wake_block_ref wake_block_describe(enum wake_block_kind kind, const void *body, size_t size)
{
    return (struct wake_block_ref){NULL, 0, wake_hash_bytes(kind, body, size), kind,
                                   (uint32_t)size};
}

bool wake_catalog_find(struct wake_image *image, struct wake_block_ref *wanted)
{
    struct wake_catalog_walk walk = {0};
    struct wake_block_ref found;
    start_bucket(image, &walk, wanted->checksum % WAKE_BLOCK_BUCKETS);
    while (next_in_bucket(image, &walk, &found)) {
        if (found.checksum == wanted->checksum && found.kind == wanted->kind &&
            found.size == wanted->size) {
            *wanted = found;
            return true;
        }
    }
    return false;
}

bool wake_block_write(struct wake_image *image, struct wake_block_ref *wanted, const void *body,
                      uint64_t extra)
{
    uint64_t size = sizeof(struct wake_block) + wake_round_up(wanted->size, 8) + extra;
    wanted->offset = wake_image_reserve(image, size, 8);
    if (!wanted->offset ||
        !wake_image_write(image, wanted->offset + sizeof(struct wake_block), body, wanted->size) ||
        !wake_image_commit(image, wanted->offset, sizeof(struct wake_block)) ||
        !wake_image_commit(image, wake_block_extra(wanted), extra))
        return false;
    wanted->block = wake_image_at(image, wanted->offset, size);
    wanted->block->checksum = wanted->checksum;
    wanted->block->kind = wanted->kind;
    wanted->block->size = wanted->size;
    return true;
}

void wake_catalog_link(struct wake_image *image, const struct wake_block_ref *written)
{
    _Atomic uint64_t *bucket = &image->header->blocks[written->checksum % WAKE_BLOCK_BUCKETS];
    uint64_t head = *bucket;
    do
        written->block->next = head;
    while (!atomic_compare_exchange_weak(bucket, &head, written->offset));
    image->header->block_count++;
}

bool wake_block_read(const struct wake_block_ref *found, struct wake_buffer *body)
{
    body->length = 0;
    wake_buffer_add(body, found->block + 1, found->size);
    return body->length == found->size &&
           wake_hash_bytes(found->kind, body->data, body->length) == found->checksum;
}
