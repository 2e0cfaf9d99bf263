#include "lib/format/keeping.h"

enum { KEEPING_TAG_MASK = (1 << WAKE_TAG_BITS) - 1 };

static _Atomic uint32_t *serial_of_worth(const struct wake_image *image, uint32_t worth)
{
    struct wake_header_extra *extra = wake_extra(image);
    if (worth == WAKE_WORTH_BURST)
        return &extra->burst_units;
    return worth == WAKE_WORTH_SEVERE ? &extra->severe_units : &extra->rare_units;
}

void wake_keeping_raise(struct wake_image *image, uint32_t index, uint32_t units,
                        enum wake_worth worth)
{
    struct wake_unit *unit = wake_unit_at(image, index);
    uint64_t word = unit->keeping;
    struct wake_keeping keeping = wake_keeping_unpack(word);
    if (keeping.worth >= worth)
        return;
    uint32_t serial = atomic_fetch_add(serial_of_worth(image, worth), units) + units;
    uint32_t tag = (uint32_t)wake_hash_word(1, unit->state) & KEEPING_TAG_MASK;
    do
        keeping = (struct wake_keeping){serial, tag, worth, units, wake_keeping_unpack(word).holds};
    while (!atomic_compare_exchange_weak(&unit->keeping, &word, wake_keeping_pack(keeping)));
}

void wake_keeping_renew(struct wake_image *image, uint32_t index)
{
    struct wake_unit *unit = wake_unit_at(image, index);
    for (uint64_t word = unit->keeping; word;) {
        struct wake_keeping keeping = wake_keeping_unpack(word);
        keeping.serial = *serial_of_worth(image, keeping.worth);
        if (atomic_compare_exchange_weak(&unit->keeping, &word, wake_keeping_pack(keeping)))
            return;
    }
}

void wake_keeping_clear(struct wake_image *image, uint32_t index)
{
    struct wake_unit *unit = wake_unit_at(image, index);
    struct wake_keeping keeping = wake_keeping_unpack(atomic_exchange(&unit->keeping, 0));
    if (keeping.holds)
        wake_extra(image)->held_units -= keeping.units;
}

/* Returns the hold, or 0 if the chunk can take no more. */
static uint32_t add_hold(struct wake_image *image, uint32_t index)
{
    struct wake_unit *unit = wake_unit_at(image, index);
    uint64_t word = unit->keeping;
    do {
        if (wake_keeping_unpack(word).holds == WAKE_HOLDS_MAX)
            return 0;
    } while (!atomic_compare_exchange_weak(&unit->keeping, &word, word + 1));
    struct wake_keeping before = wake_keeping_unpack(word);
    if (!before.holds)
        wake_extra(image)->held_units += before.units;
    return (index + 1) << WAKE_TAG_BITS | before.tag;
}

static void drop_hold(struct wake_image *image, uint32_t hold)
{
    uint32_t index = (hold >> WAKE_TAG_BITS) - 1;
    if (index >= wake_units_used(image))
        return;
    struct wake_unit *unit = wake_unit_at(image, index);
    uint64_t word = unit->keeping;
    struct wake_keeping before;
    do {
        before = wake_keeping_unpack(word);
        if (!before.holds || before.tag != (hold & KEEPING_TAG_MASK))
            return;
    } while (!atomic_compare_exchange_weak(&unit->keeping, &word, word - 1));
    if (before.holds == 1)
        wake_extra(image)->held_units -= before.units;
}

void wake_keeping_hold(struct wake_image *image, struct wake_site_history *history, uint32_t index)
{
    uint32_t turn = atomic_fetch_add_explicit(&history->records, 1, memory_order_relaxed);
    drop_hold(image,
              atomic_exchange(&history->holds[turn % WAKE_SITE_HOLDS], add_hold(image, index)));
}

static bool chunk_is_kept(const struct wake_image *image, uint32_t index,
                          const struct wake_sparing *sparing)
{
    struct wake_keeping keeping = wake_keeping_unpack(wake_unit_at(image, index)->keeping);
    if (keeping.worth == WAKE_WORTH_CHATTER || keeping.worth >= WAKE_WORTHS)
        return false;
    return (keeping.holds && sparing->held) ||
           *serial_of_worth(image, keeping.worth) - keeping.serial < sparing->units[keeping.worth];
}

bool wake_unit_is_free(const struct wake_image *image, uint32_t index, uint64_t state,
                       const struct wake_sparing *sparing)
{
    uint64_t chunk = wake_unit_chunk_state(state);
    uint32_t position = wake_unit_position(state);
    if (!state || wake_chunk_writer(chunk) >= wake_writers_used(image))
        return state != WAKE_UNIT_RETIRED;
    /* What is left of a chunk whose first unit has been recycled. */
    if (position > index ||
        (position && (wake_unit_at(image, index - position)->state & ~WAKE_CHUNK_READY) != chunk))
        return true;
    if (chunk_is_kept(image, index - position, sparing))
        return false;
    const struct wake_writer *writer = wake_writer_at(image, wake_chunk_writer(chunk));
    return wake_chunk_number(chunk) + (sparing->history ? writer->history : 0) < writer->keep_from;
}
