#include "lib/runtime/write/site_cache.h"

#include "lib/format/record.h"
#include "lib/printf/conversion.h"
#include "lib/runtime/state/runtime.h"

struct move_list {
    uint64_t moves;
    unsigned count;
    bool only_words;
};

static void add_move(struct move_list *list, enum wake_move move)
{
    if (list->count < WAKE_MOVES_MAX)
        list->moves |= (uint64_t)move << (list->count * WAKE_MOVE_BITS);
    list->count++;
    list->only_words &= move == WAKE_MOVE_WORD;
}

static bool add_conversion_moves(struct move_list *list, const struct wake_conversion *conversion)
{
    bool star = conversion->precision == WAKE_FROM_ARGUMENT;
    if (conversion->position || conversion->width_position || conversion->precision_position)
        return false;
    if (conversion->width == WAKE_FROM_ARGUMENT)
        add_move(list, WAKE_MOVE_WORD);
    if (star)
        add_move(list, WAKE_MOVE_WORD);
    switch (conversion->storage) {
    case WAKE_STORE_NOTHING:
        return !star && conversion->width != WAKE_FROM_ARGUMENT;
    case WAKE_STORE_INT:
    case WAKE_STORE_LONG:
        add_move(list, WAKE_MOVE_WORD);
        return true;
    case WAKE_STORE_DOUBLE:
        add_move(list, WAKE_MOVE_DOUBLE);
        return true;
    case WAKE_STORE_ERRNO:
        add_move(list, WAKE_MOVE_ERRNO);
        return true;
    case WAKE_STORE_STRING:
        add_move(list, star ? WAKE_MOVE_PRECISE_STRING : WAKE_MOVE_STRING);
        return star || conversion->precision == WAKE_ABSENT;
    default:
        return false;
    }
}

static bool plan_moves(struct move_list *list, const struct wake_site_info *info)
{
    const char *format = info->format;
    struct wake_conversion conversion;
    while (wake_conversion_next(&format, info->traits, &conversion)) {
        if (!add_conversion_moves(list, &conversion))
            return false;
    }
    return list->count <= WAKE_MOVES_MAX;
}

void wake_slot_bind(struct wake_slot *slot, const struct wake_site_info *info,
                    struct wake_place place)
{
    bool severe = info->level <= WAKE_LEVEL_WARN;
    uint32_t id = place.block ? place.block->first_id + place.index : 0;
    struct move_list list = {0, 0, true};
    if (place.block)
        place.block->states[place.index].reached = 1;
    atomic_fetch_or(&slot->id, id | WAKE_SLOT_BOUND | (severe ? WAKE_SLOT_SEVERE : 0));
    if (!id || severe || wake_the_runtime->image.counter_kind != WAKE_COUNTER_CYCLES ||
        info->kind == WAKE_KIND_HEX_ || !plan_moves(&list, info))
        return;
    slot->moves = list.moves | WAKE_HAS_MOVES;
    if (list.only_words && list.count <= WAKE_QUICK_WORDS)
        slot->quick_head = (uint32_t)wake_head(id, list.count + 1, 0);
}
