#include "lib/format/rule_store.h"

#include <errno.h>

#include "lib/base/hash.h"
#include "lib/format/clock.h"

enum { STORE_READ_ATTEMPTS = 1000, STORE_CAPACITY_MIN = 1024 };

static struct wake_rule_slot *slot_of_version(struct wake_image *image, uint64_t version)
{
    return &image->header->rules[version % WAKE_RULE_SLOTS];
}

static void *slot_bytes(struct wake_image *image, const struct wake_rule_slot *slot, uint64_t size)
{
    uint64_t offset = slot->offset;
    return offset >= image->geometry.heap ? wake_image_at(image, offset, size) : NULL;
}

static void copy_slot(struct wake_image *image, const struct wake_rule_slot *slot,
                      struct wake_buffer *bytes)
{
    uint64_t length = slot->length;
    const void *stored = slot_bytes(image, slot, length);
    if (stored)
        wake_buffer_add(bytes, stored, length);
    if (wake_hash_bytes(0, bytes->data, bytes->length) != slot->checksum)
        bytes->length = 0;
}

uint64_t wake_rule_store_read(struct wake_image *image, struct wake_buffer *bytes)
{
    uint64_t version = 0;
    for (int attempt = 0; attempt < STORE_READ_ATTEMPTS; attempt++) {
        version = image->header->rules_current;
        bytes->length = 0;
        if (version)
            copy_slot(image, slot_of_version(image, version), bytes);
        /* Without it the copy could be made after the check that vouches for it. */
        atomic_thread_fence(memory_order_acquire);
        if (image->header->rules_current == version)
            break;
    }
    return version;
}

/* A free slot, or else the one claimed longest ago, whose claimant is likely dead. */
static struct wake_rule_slot *stalest_slot(struct wake_image *image, uint64_t version,
                                           uint64_t *claimed_ns)
{
    struct wake_rule_slot *stalest = NULL;
    for (uint64_t i = 0; i < WAKE_RULE_SLOTS; i++) {
        struct wake_rule_slot *slot = slot_of_version(image, i);
        uint64_t claimed = slot->claimed_ns;
        if (slot != slot_of_version(image, version) && (!stalest || claimed < *claimed_ns)) {
            stalest = slot;
            *claimed_ns = claimed;
        }
    }
    return stalest;
}

static bool fill_slot(struct wake_image *image, struct wake_rule_slot *slot,
                      const struct wake_buffer *bytes)
{
    void *stored = slot->capacity >= bytes->length ? slot_bytes(image, slot, bytes->length) : NULL;
    if (!stored) {
        uint64_t capacity =
            wake_round_up(bytes->length + bytes->length / 2 + 1, STORE_CAPACITY_MIN);
        uint64_t offset = wake_image_allocate(image, capacity, 8);
        if (!offset)
            return false;
        slot->offset = offset;
        slot->capacity = capacity;
        stored = wake_image_at(image, offset, capacity);
    }
    if (bytes->length)
        memcpy(stored, bytes->data, bytes->length);
    slot->length = bytes->length;
    slot->checksum = wake_hash_bytes(0, bytes->data, bytes->length);
    return true;
}

int wake_rule_store_write(struct wake_image *image, uint64_t version,
                          const struct wake_buffer *bytes)
{
    struct wake_header *header = image->header;
    uint64_t earlier = 0;
    uint64_t claim = wake_boot_ns();
    struct wake_rule_slot *slot = stalest_slot(image, version, &earlier);
    if (!slot || !atomic_compare_exchange_strong(&slot->claimed_ns, &earlier, claim))
        return -EAGAIN;

    /* Only its claimant can make a slot current, so one that is not current now is ours to fill. */
    int result = -EAGAIN;
    uint64_t next = ((version >> 8) + 1) << 8 | (uint64_t)(slot - header->rules);
    if (header->rules_current == version) {
        if (!fill_slot(image, slot, bytes))
            result = -ENOSPC;
        else if (atomic_compare_exchange_strong(&header->rules_current, &version, next))
            result = 0;
    }
    atomic_compare_exchange_strong(&slot->claimed_ns, &claim, 0);
    return result;
}
