#include "lib/runtime/write/site_cache.h"

#include "lib/format/record.h"
#include "lib/printf/type_list.h"
#include "lib/runtime/start/objects.h"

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

/* WAKE_COPY_END if only the general path can capture it. */
static enum wake_copy_op copy_op_for(const struct wake_type_info *type, int precision)
{
    if (type->storage == WAKE_STORE_STRING && type->passing == WAKE_PASS_POINTER) {
        if (precision == WAKE_FROM_ARGUMENT)
            return WAKE_COPY_PRECISE_STRING;
        return precision == WAKE_ABSENT ? WAKE_COPY_STRING : WAKE_COPY_END;
    }
    if (type->storage != WAKE_STORE_INT && type->storage != WAKE_STORE_WORD)
        return WAKE_COPY_END;
    switch (type->passing) {
    case WAKE_PASS_INT:
    case WAKE_PASS_INT64:
    case WAKE_PASS_POINTER:
        return WAKE_COPY_WORD;
    case WAKE_PASS_DOUBLE:
        return WAKE_COPY_DOUBLE;
    case WAKE_PASS_ERRNO:
        return WAKE_COPY_ERRNO;
    default:
        return WAKE_COPY_END;
    }
}

static bool plan_copy_ops(struct copy_op_list *list, const struct wake_site_info *info)
{
    struct wake_type_list types = wake_site_types(info);
    for (struct wake_parameter next; wake_next_type(&types, &next);) {
        if (next.type == WAKE_TYPE_NONE)
            continue;
        enum wake_copy_op op = copy_op_for(wake_type_info(next.type), types.conversion.precision);
        if (op == WAKE_COPY_END || next.position)
            return false;
        add_copy_op(list, op);
    }
    return list->count <= WAKE_COPY_OPS_MAX;
}

void wake_site_cache_bind(struct wake_site_cache *cache, const struct wake_site_info *info,
                          struct wake_place place)
{
    bool severe = info->level <= WAKE_LEVEL_WARN;
    uint32_t id = place.block ? place.block->first_id + place.index : 0;
    if (place.block)
        place.block->states[place.index].reached = 1;
    atomic_fetch_or(&cache->id, id | WAKE_CACHE_BOUND | (severe ? WAKE_CACHE_SEVERE : 0));
}

void wake_site_cache_close(struct wake_site_cache *cache)
{
    cache->quick_head = 0;
    cache->copy_ops = 0;
}

void wake_site_cache_open(struct wake_site_cache *cache, const struct wake_site *row,
                          const struct wake_site_info *info)
{
    struct copy_op_list list = {0, 0, true};
    struct wake_site_info of_row;
    uint32_t id = cache->id & WAKE_SITE_ID_MAX;
    if (row) {
        wake_row_info(row, &of_row);
        info = &of_row;
    }
    if (wake_the_runtime->image.counter_kind != WAKE_COUNTER_CYCLES || !plan_copy_ops(&list, info))
        return;
    cache->copy_ops = list.copy_ops | WAKE_HAS_COPY_OPS;
    if (list.only_words && list.count <= WAKE_QUICK_WORDS)
        cache->quick_head = (uint32_t)wake_head(id, list.count + 1, 0);
}
