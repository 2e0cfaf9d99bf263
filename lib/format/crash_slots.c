#include "lib/format/crash_slots.h"

#include "lib/base/hash.h"

enum { CRASH_CLAIM_ATTEMPTS = 64 };

/* Of two writers that race here, one wastes its room. It is never committed. */
static bool crash_slot_has_room(struct wake_image *image, struct wake_crash_slot *slot)
{
    uint64_t none = 0;
    if (!slot->offset)
        atomic_compare_exchange_strong(&slot->offset, &none, wake_image_reserve_for_crash(image));
    return slot->offset != 0;
}

/* The first free slot, or else the oldest. NULL if none has room. */
static struct wake_crash_slot *crash_slot_choose(struct wake_image *image, uint64_t *state)
{
    struct wake_crash_slot *oldest = NULL;
    *state = UINT64_MAX;
    for (uint32_t index = 0; index < wake_crash_slot_count(&image->geometry) && *state; index++) {
        struct wake_crash_slot *slot = &wake_extra(image)->crash_slots[index];
        uint64_t seen = slot->state;
        if (seen <= *state && crash_slot_has_room(image, slot)) {
            oldest = slot;
            *state = seen;
        }
    }
    return oldest;
}

static struct wake_crash_slot *crash_slot_claim(struct wake_image *image, uint64_t claim)
{
    for (int attempt = 0; attempt < CRASH_CLAIM_ATTEMPTS; attempt++) {
        uint64_t state = 0;
        struct wake_crash_slot *slot = crash_slot_choose(image, &state);
        if (!slot || atomic_compare_exchange_strong(&slot->state, &state, claim))
            return slot;
    }
    return NULL;
}

uint64_t wake_crash_store(struct wake_image *image, const void *body, size_t size)
{
    uint64_t claim = (wake_extra(image)->crash_serial++ + 1) * WAKE_SLOT_SERIAL;
    struct wake_crash_slot *slot = crash_slot_claim(image, claim);
    if (!slot)
        return 0;
    uint64_t ticket =
        wake_image_write(image, slot->offset, body, size) ? claim | WAKE_SLOT_READY : 0;
    slot->size = size;
    slot->checksum = wake_hash_bytes(0, body, size);
    return atomic_compare_exchange_strong(&slot->state, &claim, ticket) ? ticket : 0;
}

void wake_crash_withdraw(struct wake_image *image, uint64_t ticket)
{
    for (uint32_t index = 0; ticket && index < WAKE_CRASH_SLOTS; index++) {
        uint64_t expected = ticket;
        atomic_compare_exchange_strong(&wake_extra(image)->crash_slots[index].state, &expected, 0);
    }
}

enum wake_slot_verdict wake_crash_read(struct wake_image *image, uint32_t index,
                                       struct wake_buffer *body)
{
    const struct wake_crash_slot *slot = &wake_extra(image)->crash_slots[index];
    uint64_t state = slot->state;
    if (!(state & WAKE_SLOT_READY))
        return WAKE_SLOT_EMPTY;
    uint64_t size = slot->size;
    const void *bytes =
        size <= WAKE_CRASH_BODY_MAX ? wake_image_at(image, slot->offset, size) : NULL;
    body->length = 0;
    if (bytes)
        wake_buffer_add(body, bytes, size);
    if (body->length && wake_hash_bytes(0, body->data, body->length) == slot->checksum)
        return WAKE_SLOT_WHOLE;
    return slot->state == state ? WAKE_SLOT_DAMAGED : WAKE_SLOT_EMPTY;
}
