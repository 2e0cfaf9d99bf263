#include "lib/format/rule_store.h"

#include <errno.h>

#include "lib/base/hash.h"
#include "lib/format/clock.h"

enum {
    STORE_READ_ATTEMPTS = 1000,
    STORE_CAPACITY_MIN = 1024,
    STORE_GIVEN_UP_ONE = 1 << 4,
    STORE_GIVEN_UP_BITS = 7 << 4,
    STORE_GENERATION_SHIFT = 8,
    STORE_APPENDED_SHIFT = 40,
    STORE_APPENDED_MAX = 64 << 20, /* bytes */
};

static uint32_t generation_of_version(uint64_t version)
{
    return (uint32_t)(version >> STORE_GENERATION_SHIFT);
}

static uint64_t appended_in_version(uint64_t version)
{
    return (version >> STORE_APPENDED_SHIFT) * sizeof(uint64_t);
}

static struct wake_rule_slot *slot_of_version(struct wake_image *image, uint64_t version)
{
    return &image->header->rules[version % WAKE_RULE_SLOTS];
}

static void *slot_bytes(struct wake_image *image, const struct wake_rule_slot *slot, uint64_t size)
{
    uint64_t offset = slot->offset;
    return offset >= image->geometry.heap ? wake_image_at(image, offset, size) : NULL;
}

static uint64_t size_of_rule_part(uint64_t length)
{
    return sizeof(struct wake_rule_part) + wake_round_up(length, sizeof(uint64_t));
}

/* From `skipped` bytes into the appended parts; with `is_whole` the list goes before them. */
static bool copy_slot(struct wake_image *image, uint64_t version, bool is_whole, uint64_t skipped,
                      struct wake_buffer *parts)
{
    const struct wake_rule_slot *slot = slot_of_version(image, version);
    struct wake_rule_part list = {slot->length, slot->checksum};
    uint64_t end = wake_round_up(list.length, sizeof(uint64_t)),
             appended = appended_in_version(version);
    const char *stored = list.length < image->size ? slot_bytes(image, slot, end + appended) : NULL;
    if (!stored)
        return false;
    if (is_whole) {
        wake_buffer_add(parts, &list, sizeof list);
        wake_buffer_add(parts, stored, (size_t)end);
    }
    wake_buffer_add(parts, stored + end + skipped, (size_t)(appended - skipped));
    return !parts->failed;
}

static bool rule_parts_are_sound(const struct wake_buffer *parts)
{
    for (size_t at = 0; at < parts->length;) {
        const struct wake_rule_part *part = (const void *)(parts->data + at);
        size_t left = parts->length - at;
        if (left < sizeof *part || part->length > left - sizeof *part ||
            wake_hash_bytes(0, part + 1, (size_t)part->length) != part->checksum)
            return false;
        at += (size_t)size_of_rule_part(part->length);
    }
    return true;
}

bool wake_rule_store_read(struct wake_image *image, uint64_t *version, struct wake_buffer *parts)
{
    const uint64_t known = *version;
    bool follows = false;
    for (int attempt = 0; attempt < STORE_READ_ATTEMPTS; attempt++) {
        *version = image->header->rules_current;
        parts->length = 0;
        follows = generation_of_version(known) &&
                  generation_of_version(known) == generation_of_version(*version) &&
                  appended_in_version(known) <= appended_in_version(*version);
        if (generation_of_version(*version) &&
            !(copy_slot(image, *version, !follows, follows ? appended_in_version(known) : 0,
                        parts) &&
              rule_parts_are_sound(parts))) {
            parts->length = 0;
            follows = false;
        }
        /* Without it the copy could be made after the check that vouches for it. */
        atomic_thread_fence(memory_order_acquire);
        if (generation_of_version(image->header->rules_current) == generation_of_version(*version))
            break;
    }
    return follows;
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
    /* The spare room is for parts, so that the whole list is written only now and then. */
    void *stored = slot->capacity >= bytes->length + bytes->length / 4
                       ? slot_bytes(image, slot, bytes->length)
                       : NULL;
    if (!stored) {
        uint64_t capacity = wake_round_up(2 * bytes->length + 1, STORE_CAPACITY_MIN);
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

int wake_rule_store_replace(struct wake_image *image, uint64_t version,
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
    uint32_t generation = generation_of_version(version) + 1;
    uint64_t next = (uint64_t)(generation ? generation : 1) << STORE_GENERATION_SHIFT |
                    (uint64_t)(slot - header->rules);
    if (header->rules_current == version) {
        if (!fill_slot(image, slot, bytes))
            result = -ENOSPC;
        else if (atomic_compare_exchange_strong(&header->rules_current, &version, next))
            result = 0;
    }
    atomic_compare_exchange_strong(&slot->claimed_ns, &claim, 0);
    return result;
}

static bool fill_rule_part(struct wake_image *image, uint64_t version,
                           const struct wake_buffer *bytes)
{
    const struct wake_rule_slot *slot = slot_of_version(image, version);
    uint64_t size = size_of_rule_part(bytes->length), appended = appended_in_version(version);
    uint64_t at = wake_round_up(slot->length, sizeof(uint64_t)) + appended;
    bool fits =
        at < image->size && at + size <= slot->capacity && appended + size <= STORE_APPENDED_MAX;
    char *stored = fits ? slot_bytes(image, slot, at + size) : NULL;
    if (!stored)
        return false;
    struct wake_rule_part part = {bytes->length, wake_hash_bytes(0, bytes->data, bytes->length)};
    memcpy(stored + at, &part, sizeof part);
    memcpy(stored + at + sizeof part, bytes->data, bytes->length);
    return true;
}

int wake_rule_store_append(struct wake_image *image, uint64_t version,
                           const struct wake_buffer *bytes)
{
    struct wake_rule_slot *slot = slot_of_version(image, version);
    uint64_t none = 0, claim = wake_boot_ns();
    if (!generation_of_version(version) ||
        !atomic_compare_exchange_strong(&slot->claimed_ns, &none, claim))
        return -ENOSPC;

    int result = -EAGAIN;
    uint64_t next = (version & ~(uint64_t)WAKE_RULES_CHANGING) +
                    (size_of_rule_part(bytes->length) / sizeof(uint64_t) << STORE_APPENDED_SHIFT);
    if (image->header->rules_current == version) {
        if (!fill_rule_part(image, version, bytes))
            result = -ENOSPC;
        else if (atomic_compare_exchange_strong(&image->header->rules_current, &version, next))
            result = 0;
    }
    atomic_compare_exchange_strong(&slot->claimed_ns, &claim, 0);
    return result;
}

void wake_rule_store_begin_change(struct wake_image *image)
{
    wake_extra(image)->rules_change_began = wake_boot_ns();
    atomic_fetch_or(&image->header->rules_current, WAKE_RULES_CHANGING);
}

void wake_rule_store_give_up(struct wake_image *image, uint64_t version)
{
    uint64_t kept = version & ~(uint64_t)(WAKE_RULES_CHANGING | STORE_GIVEN_UP_BITS);
    atomic_compare_exchange_strong(&image->header->rules_current, &version,
                                   kept | ((version + STORE_GIVEN_UP_ONE) & STORE_GIVEN_UP_BITS));
}
