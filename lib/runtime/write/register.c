/* wake_register: a row, in the library's own memory, for a site that describes itself at its first
 * call. Statements that agree in every field share one, as does a plugin that is loaded again. */
#include "lib/runtime/start/listed_objects.h"
#include "lib/runtime/start/start.h"
#include "lib/runtime/state/arena.h"
#include "lib/runtime/state/lock.h"
#include "lib/runtime/write/handle.h"

enum { REGISTERED_BUCKETS = 4096 };

struct registered_site {
    struct wake_registered_row head;
    struct wake_site_cache cache;
    struct registered_site *next;
    _Atomic uint8_t own_switch; /* if the trace had no room */
    char strings[];
};

struct wake_registered_sites {
    struct registered_site *buckets[REGISTERED_BUCKETS];
};

static void point_offset_at(int32_t *offset, const void *target)
{
    *offset = (int32_t)((intptr_t)target - (intptr_t)offset);
}

static struct registered_site *make_registered_site(struct wake_runtime *runtime,
                                                    const struct wake_site_info *info,
                                                    uint32_t options)
{
    const char *texts[] = {info->format, info->file,
                           info->module, info->letters ? info->letters : info->class_name,
                           info->func,   info->full_func};
    size_t count = info->full_func ? 6 : 5, size = 0;
    for (size_t i = 0; i < count; i++)
        size += strlen(texts[i]) + 1; // NOLINT(clang-analyzer-core.NonNull*): none is NULL
    struct registered_site *site = wake_allocate(runtime, sizeof *site + size);
    if (!site)
        return NULL;
    struct wake_site *row = &site->head.row;
    *row = (struct wake_site){.line = info->line,
                              .level = info->level,
                              .detail = info->detail,
                              .class_bit = info->class_bit,
                              .kind = info->kind,
                              .options = options};
    int32_t *offsets[] = {&row->format,     &row->file, &row->module,
                          &row->class_name, &row->func, &row->signature};
    char *next = site->strings;
    for (size_t i = 0; i < count; i++) {
        size = strlen(texts[i]) + 1;
        point_offset_at(offsets[i], memcpy(next, texts[i], size));
        next += size;
    }
    if (!info->full_func)
        point_offset_at(&row->signature, wake_relative(&row->func));
    point_offset_at(&row->cache, &site->cache);
    return site;
}

static uint32_t describe_registered_site(const void *row, uint32_t index,
                                         struct wake_site_info *info)
{
    wake_row_info(row, info);
    return index;
}

static void place_registered_site(struct wake_runtime *runtime, struct registered_site *site,
                                  const struct wake_site_info *info)
{
    struct wake_registered_row *head = &site->head;
    struct wake_site_source source = {"", WAKE_OWN_TRAITS,          1,
                                      1,  describe_registered_site, &head->row};
    site->own_switch = (uint8_t)(wake_default_flags(info) & ~(unsigned)WAKE_FLAG_RECORD);
    head->its_switch = wake_sites_add(runtime, &source, false, &head->block) ? head->block.switches
                                                                             : &site->own_switch;
}

static struct registered_site *registered_site_for(struct wake_runtime *runtime,
                                                   const struct wake_site_info *info,
                                                   uint32_t options)
{
    WAKE_SCOPED_LOCK lock = {0};
    if (!wake_lock(runtime, &lock))
        return NULL;
    if (!runtime->registered_sites)
        runtime->registered_sites = wake_allocate(runtime, sizeof *runtime->registered_sites);
    if (!runtime->registered_sites)
        return NULL;
    struct registered_site **bucket =
        &runtime->registered_sites->buckets[wake_site_hash(info) % REGISTERED_BUCKETS];
    for (struct registered_site *site = *bucket; site; site = site->next) {
        struct wake_site_info known;
        wake_row_info(&site->head.row, &known);
        if (site->head.row.options == options && wake_site_equal(&known, info))
            return site;
    }
    struct registered_site *site = make_registered_site(runtime, info, options);
    if (!site)
        return NULL;
    place_registered_site(runtime, site, info);
    site->next = *bucket;
    atomic_signal_fence(memory_order_seq_cst); /* a child forked meanwhile finds it whole */
    *bucket = site;
    return site;
}

/* Returns its switch. With no row the slot stays empty. */
static const uint8_t *point_slot_at(struct wake_slot_ *slot, const struct wake_registered_row *row)
{
    static const uint8_t off = WAKE_SWITCH_OFF_;
    if (!row)
        return &off;
    const uint8_t *its_switch = (const uint8_t *)row->its_switch;
    __atomic_store_n(&slot->wake_row, &row->row, __ATOMIC_RELAXED);
    __atomic_store_n(&slot->wake_switch, its_switch, __ATOMIC_RELEASE);
    return its_switch;
}

const uint8_t *wake_register(struct wake_slot_ *slot, const char *format, const char *file,
                             const char *func, const char *module, const char *class_name,
                             const char *signature, int line, int bytes, int options)
{
    WAKE_KEEP_ERRNO;
    struct wake_site_info info;
    wake_listing_info(&(struct wake_listing_){0, NULL, format, file, func, module, class_name,
                                              signature, line, bytes, options, 1, 0, 0},
                      0, WAKE_OWN_TRAITS, &info);
    bool passive = options & WAKE_ROW_PASSIVE_;
    struct wake_runtime *runtime = wake_the_runtime;
    if (!runtime || (!passive && !runtime->recording && runtime->wanted_pool_size))
        runtime = wake_runtime_start(NULL, passive);
    struct registered_site *site =
        runtime ? registered_site_for(runtime, &info, (uint32_t)options) : NULL;
    return point_slot_at(slot, site ? &site->head : NULL);
}

/* Needs the lock. NULL if the site is in no block, since the search missed it or had no room. */
static struct wake_registered_row *listed_row_for(struct wake_runtime *runtime,
                                                  struct wake_listed_object *object,
                                                  const struct wake_listing_ *listing,
                                                  uint32_t index)
{
    struct wake_site_info info;
    uint32_t its_switch = listing->wake_place - 1 + index;
    if (!listing->wake_place || its_switch >= object->block.switch_count)
        return NULL;
    uint32_t site = object->block.shared_site_of_switch[its_switch];
    if (site >= object->block.site_count)
        return NULL;
    if (object->rows[site])
        return object->rows[site];
    wake_listing_info(listing, index, WAKE_OWN_TRAITS, &info);
    struct registered_site *made =
        make_registered_site(runtime, &info, (uint32_t)listing->wake_options);
    if (!made)
        return NULL;
    made->head.block = object->block;
    made->head.index = site;
    made->head.its_switch = object->block.switches + its_switch;
    return object->rows[site] = &made->head;
}

const uint8_t *wake_register_listed(struct wake_listing_ *listing, int index)
{
    WAKE_KEEP_ERRNO;
    struct wake_slot_ *slot = wake_listing_slots(listing) + index;
    /* It runs before the constructor of its object. */
    if (!listing->wake_place)
        wake_load_listed(listing, listing->wake_options & WAKE_ROW_PASSIVE_);
    {
        WAKE_SCOPED_LOCK lock = {0};
        struct wake_runtime *runtime = wake_the_runtime;
        if (!runtime || !wake_lock(runtime, &lock))
            return point_slot_at(slot, NULL);
        struct wake_listed_object *object = wake_listed_object_at(runtime, listing);
        struct wake_registered_row *row =
            object ? listed_row_for(runtime, object, listing, (uint32_t)index) : NULL;
        if (row && runtime->recording)
            __atomic_store_n(&listing->wake_direct, WAKE_SWITCH_RECORD_, __ATOMIC_RELAXED);
        if (row)
            return point_slot_at(slot, row);
    }
    return wake_register(slot, listing->wake_format, listing->wake_file, listing->wake_func,
                         listing->wake_module, listing->wake_class, listing->wake_signature,
                         listing->wake_line, listing->wake_bytes + index, listing->wake_options);
}
