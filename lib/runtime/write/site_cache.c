#include "lib/runtime/write/site_cache.h"

#include "lib/arch/arch.h"
#include "lib/format/record.h"
#include "lib/printf/type_list.h"
#include "lib/runtime/start/objects.h"

struct copy_op_list {
    uint8_t ops[WAKE_COPY_OPS_MAX];
    unsigned count, words;
    bool half_is_free; /* of the last word */
};

/* WAKE_COPY_END if only the slow path can capture it. */
static enum wake_copy_op copy_op_for(const struct wake_type_info *type, int precision)
{
    if (type->storage == WAKE_STORE_STRING && type->passing == WAKE_PASS_POINTER) {
        if (precision == WAKE_FROM_ARGUMENT)
            return WAKE_COPY_PRECISE_STRING;
        return precision == WAKE_ABSENT ? WAKE_COPY_STRING : WAKE_COPY_END;
    }
    if (type->storage == WAKE_STORE_VIEW)
        return WAKE_COPY_VIEW;
    if (type->storage == WAKE_STORE_NAMED_VIEW)
        return type->kind == WAKE_VALUE_SIGNED ? WAKE_COPY_SIGNED_NAME : WAKE_COPY_UNSIGNED_NAME;
    if (type->storage != WAKE_STORE_INT && type->storage != WAKE_STORE_WORD)
        return WAKE_COPY_END;
    switch (type->passing) {
    case WAKE_PASS_INT:
        if (type->unused_bits == 32)
            return WAKE_COPY_INT32;
        return type->unused_bits == 48 ? WAKE_COPY_INT16 : WAKE_COPY_INT8;
    case WAKE_PASS_INT64:
        return WAKE_COPY_WORD;
    case WAKE_PASS_POINTER:
        return WAKE_COPY_POINTER;
    case WAKE_PASS_DOUBLE:
        return WAKE_COPY_DOUBLE;
    case WAKE_PASS_ERRNO:
        return WAKE_COPY_ERRNO;
    default:
        return WAKE_COPY_END;
    }
}

static uint8_t half_of_op(unsigned op)
{
    return (uint8_t)(op == WAKE_COPY_ERRNO ? WAKE_COPY_HALF_ERRNO
                                           : op - WAKE_COPY_INT8 + WAKE_COPY_HALF8);
}

static void add_copy_op(struct copy_op_list *list, enum wake_copy_op op, bool is_int)
{
    bool pairs = is_int && list->half_is_free;
    if (pairs)
        list->ops[list->count - 1] = half_of_op(list->ops[list->count - 1]);
    list->ops[list->count++] = pairs ? half_of_op(op) : (uint8_t)op;
    list->words += !pairs;
    list->half_is_free = is_int && !pairs;
}

static bool plan_copy_ops(struct copy_op_list *list, const struct wake_site_info *info)
{
    struct wake_type_list types = wake_site_types(info);
    for (struct wake_parameter next; wake_next_type(&types, &next);) {
        if (next.type == WAKE_TYPE_NONE)
            continue;
        const struct wake_type_info *type = wake_type_info(next.type);
        enum wake_copy_op op = copy_op_for(type, types.conversion.precision);
        if (op == WAKE_COPY_END || next.position || list->count == WAKE_COPY_OPS_MAX)
            return false;
        add_copy_op(list, op, type->storage == WAKE_STORE_INT);
    }
    return true;
}

static uint8_t shape_of_ops(const struct copy_op_list *list)
{
    unsigned shape = WAKE_SHAPE_INTS;
    if (list->count > WAKE_TYPED_MAX_)
        return WAKE_SHAPE_ANY;
    for (unsigned i = 0; i < list->count; i++) {
        unsigned op = list->ops[i];
        if (op == WAKE_COPY_STRING && shape < WAKE_SHAPE_STRINGS)
            shape = WAKE_SHAPE_ONE_STRING + 8 * i;
        else if (op == WAKE_COPY_STRING || op == WAKE_COPY_VIEW)
            shape = WAKE_SHAPE_STRINGS;
        else if (op > WAKE_COPY_POINTER)
            return WAKE_SHAPE_ANY;
        else if (op != WAKE_COPY_INT32 && op != WAKE_COPY_HALF32 && shape == WAKE_SHAPE_INTS)
            shape = WAKE_SHAPE_NUMBERS;
    }
    return (uint8_t)(shape + list->count);
}

void wake_site_cache_open(struct wake_site_cache *cache, const struct wake_site *row,
                          const struct wake_site_info *info)
{
    struct wake_site_info of_row;
    if (row) {
        wake_row_info(row, &of_row);
        info = &of_row;
    }
    uint32_t id = cache->id & WAKE_SITE_ID_MAX;
    struct copy_op_list list = {0};
    if (!plan_copy_ops(&list, info))
        return;
    bool counter_is_unused =
        WAKE_HAS_CYCLES && wake_the_runtime->image.counter_kind != WAKE_COUNTER_CYCLES;
    uint8_t shape = counter_is_unused ? WAKE_SHAPE_SYSTEM_CLOCK : shape_of_ops(&list);
    for (unsigned i = 0; i < list.count; i++)
        atomic_store_explicit(&cache->ops[i], list.ops[i], memory_order_relaxed);
    cache->head = (uint32_t)wake_head(id, 1 + list.words, 0);
    cache->shape = shape;
    if (shape > WAKE_SHAPE_ANY && cache->id & WAKE_CACHE_NAMED)
        cache->shape = WAKE_SHAPE_ANY;
}

void wake_site_cache_close(struct wake_site_cache *cache)
{
    cache->shape = WAKE_SHAPE_CLOSED;
}

void wake_site_cache_expect_names(struct wake_site_cache *cache)
{
    atomic_fetch_or(&cache->id, WAKE_CACHE_NAMED);
    uint8_t shape = cache->shape;
    if (shape > WAKE_SHAPE_ANY)
        atomic_compare_exchange_strong(&cache->shape, &shape, WAKE_SHAPE_ANY);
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
