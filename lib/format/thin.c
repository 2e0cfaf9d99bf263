#include "lib/format/thin.h"

#include "lib/format/ending.h"
#include "lib/format/keeping.h"

/* A thread's earlier chunks are large, so a small remnant keeps only its current one. */
enum { THIN_HISTORY_FROM = 64 << 10 };

static void discard_pages(const struct wake_image *image, uint64_t from, uint64_t to,
                          wake_discard_fn *discard, void *context)
{
    uint64_t page = image->geometry.page_size;
    from = wake_round_up(from, page);
    to = to / page * page;
    if (from < to)
        discard(context, from, to);
}

/* Their entries in the table go too, and last: all zero, they read as never used. */
static void discard_units(const struct wake_image *image, uint32_t first, uint32_t end,
                          wake_discard_fn *discard, void *context)
{
    if (first == end)
        return;
    discard_pages(image, wake_chunk_offset(image, first),
                  wake_chunk_offset(image, end - 1) + image->geometry.unit_size, discard, context);
    discard_pages(image, wake_unit_offset(image, first),
                  wake_unit_offset(image, end - 1) + sizeof(struct wake_unit), discard, context);
}

static bool retire_unit(struct wake_image *image, uint32_t index,
                        const struct wake_sparing *sparing)
{
    struct wake_unit *unit = wake_unit_at(image, index);
    uint64_t state = unit->state;
    if (state == WAKE_UNIT_RETIRED)
        return true;
    if (!wake_unit_is_free(image, index, state, sparing))
        return false;
    wake_note_overwrite(image, index, state);
    if (!atomic_compare_exchange_strong(&unit->state, &state, WAKE_UNIT_RETIRED))
        return false;
    wake_keeping_clear(image, index);
    return true;
}

void wake_pool_thin(struct wake_image *image, uint64_t bytes, wake_discard_fn *discard,
                    void *context)
{
    const struct wake_geometry *geometry = &image->geometry;
    if (image->is_format_1 || !geometry->page_size || wake_pool_end(geometry) > image->size)
        return;
    wake_pool_map_parts(image);
    uint32_t used = wake_units_used(image);
    uint32_t share =
        bytes / geometry->unit_size < used ? (uint32_t)(bytes / geometry->unit_size) : used;
    struct wake_sparing sparing = {.units[WAKE_WORTH_SEVERE] = share,
                                   .history = bytes >= THIN_HISTORY_FROM};
    uint32_t held = 0;
    uint32_t first_retired = 0;
    for (uint32_t index = 0; index < used; index++) {
        struct wake_keeping keeping = wake_keeping_unpack(wake_unit_at(image, index)->keeping);
        held += keeping.holds ? keeping.units : 0;
        sparing.held = held <= share;
        if (!retire_unit(image, index, &sparing)) {
            discard_units(image, first_retired, index, discard, context);
            first_retired = index + 1;
        } else if (index + 1 == wake_part_of(image, index).end) {
            discard_units(image, first_retired, index + 1, discard, context);
            first_retired = index + 1;
        }
    }
    discard_units(image, first_retired, used, discard, context);
}
