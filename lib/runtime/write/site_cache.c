#include "lib/runtime/write/site_cache.h"

#include "lib/format/record.h"
#include "lib/printf/conversion.h"
#include "lib/runtime/state/runtime.h"

struct copy_op_list {
    uint64_t copy_ops;
    unsigned count;
    bool only_words;
};

static void add_copy_op(struct copy_op_list *list, enum wake_copy_op op)
{
    if (list->count < WAKE_COPY_OPS_MAX)
        list->copy_ops |= (uint64_t)op << (list->count * WAKE_COPY_OP_BITS);
    list->count++;
    list->only_words &= op == WAKE_COPY_WORD;
}

static bool add_conversion_copy_ops(struct copy_op_list *list,
                                    const struct wake_conversion *conversion)
{
    bool star = conversion->precision == WAKE_FROM_ARGUMENT;
    if (conversion->position || conversion->width_position || conversion->precision_position)
        return false;
    if (conversion->width == WAKE_FROM_ARGUMENT)
        add_copy_op(list, WAKE_COPY_WORD);
    if (star)
        add_copy_op(list, WAKE_COPY_WORD);
    switch (conversion->storage) {
    case WAKE_STORE_NOTHING:
        return !star && conversion->width != WAKE_FROM_ARGUMENT;
    case WAKE_STORE_INT:
    case WAKE_STORE_LONG:
        add_copy_op(list, WAKE_COPY_WORD);
        return true;
    case WAKE_STORE_DOUBLE:
        add_copy_op(list, WAKE_COPY_DOUBLE);
        return true;
    case WAKE_STORE_ERRNO:
        add_copy_op(list, WAKE_COPY_ERRNO);
        return true;
    case WAKE_STORE_STRING:
        add_copy_op(list, star ? WAKE_COPY_PRECISE_STRING : WAKE_COPY_STRING);
        return star || conversion->precision == WAKE_ABSENT;
    default:
        return false;
    }
}

static bool plan_copy_ops(struct copy_op_list *list, const struct wake_site_info *info)
{
    const char *format = info->format;
    struct wake_conversion conversion;
    while (wake_conversion_next(&format, info->traits, &conversion)) {
        if (!add_conversion_copy_ops(list, &conversion))
            return false;
    }
    return list->count <= WAKE_COPY_OPS_MAX;
}

void wake_site_cache_bind(struct wake_site_cache *slot, const struct wake_site_info *info,
                          struct wake_place place)
{
    bool severe = info->level <= WAKE_LEVEL_WARN;
    uint32_t id = place.block ? place.block->first_id + place.index : 0;
    struct copy_op_list list = {0, 0, true};
    if (place.block)
        place.block->states[place.index].reached = 1;
    atomic_fetch_or(&slot->id, id | WAKE_CACHE_BOUND | (severe ? WAKE_CACHE_SEVERE : 0));
    if (!id || severe || wake_the_runtime->image.counter_kind != WAKE_COUNTER_CYCLES ||
        info->kind == WAKE_KIND_HEX_ || !plan_copy_ops(&list, info))
        return;
    slot->copy_ops = list.copy_ops | WAKE_HAS_COPY_OPS;
    if (list.only_words && list.count <= WAKE_QUICK_WORDS)
        slot->quick_head = (uint32_t)wake_head(id, list.count + 1, 0);
}
