/*
 * The slots that hold a trace's caught crashes. Each gets its room at first use and keeps it, so
 * any number of crashes takes a fixed amount. The newest crash replaces the oldest.
 *
 * A writer
 *   1. draws a serial, and swaps the `state` of a slot for that serial alone, which owns the slot;
 *   2. stores the body, its size and its checksum;
 *   3. swaps `state` again, to add WAKE_SLOT_READY.
 * A writer that dies in between leaves a slot that ages, and is replaced like any other. A reader
 * copies the body of a ready slot, and trusts the copy if the checksum fits. If it does not and
 * `state` has changed, the slot was being reused. Otherwise it is damaged.
 */
#ifndef WAKE_FORMAT_CRASH_SLOTS_H
#define WAKE_FORMAT_CRASH_SLOTS_H

#include "lib/base/buffer.h"
#include "lib/format/crash.h"
#include "lib/format/image.h"

/* A slot's state is a serial times WAKE_SLOT_SERIAL, plus this flag; or 0 while it is free. */
enum { WAKE_SLOT_READY = 1, WAKE_SLOT_SERIAL = 2 };

/* A small trace has few slots, so that it needs little address space. */
static inline uint32_t wake_crash_slot_count(const struct wake_geometry *geometry)
{
    return wake_pool_end(geometry) - geometry->pool > 2 << 20 ? WAKE_CRASH_SLOTS : 2;
}

/* Returns a ticket for wake_crash_withdraw, or 0 if there is no room. Takes no lock. */
uint64_t wake_crash_store(struct wake_image *image, const void *body, size_t size);
/* Frees that slot, unless a newer crash has it by now. */
void wake_crash_withdraw(struct wake_image *image, uint64_t ticket);

enum wake_slot_verdict { WAKE_SLOT_EMPTY, WAKE_SLOT_WHOLE, WAKE_SLOT_DAMAGED };

/* Replaces `body` with a private copy. `index` is below WAKE_CRASH_SLOTS. */
enum wake_slot_verdict wake_crash_read(struct wake_image *image, uint32_t index,
                                       struct wake_buffer *body);

#endif
