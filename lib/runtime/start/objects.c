#include "lib/runtime/start/objects.h"

#include "lib/os/mapping.h"
#include "lib/os/memory.h"
#include "lib/rules/apply_rules.h"
#include "lib/runtime/print/output.h"
#include "lib/runtime/start/mapping.h"
#include "lib/runtime/state/arena.h"
#include "lib/runtime/state/public.h"

/* Never freed, and used again only for the same block, so lookups need no lock. */
struct wake_object {
    struct wake_object *next;
    const char *_Atomic switches; /* NULL once another object has its addresses */
    struct wake_site_block block; /* all zero if the trace had no room */
    struct wake_sections sections;
    _Atomic uint64_t *_Atomic calls; /* of each site, once any counts them */
    bool loaded, shared;
};

void wake_row_info(const struct wake_site *row, struct wake_site_info *info)
{
    *info = (struct wake_site_info){
        .file = wake_relative(row->kind == WAKE_KIND_REMOVED_ ? &row->format : &row->file),
        .func = wake_relative(&row->func),
        .module = wake_relative(&row->module),
        .format = wake_relative(&row->format),
        .class_name = row->class_bit ? wake_relative(&row->class_name) : "",
        .line = row->line,
        .level = row->level,
        .detail = row->detail,
        .class_bit = row->class_bit,
        .kind = row->kind,
        .traits = WAKE_OWN_TRAITS,
        .letters = wake_row_letters(row),
    };
    if (wake_relative(&row->signature) != info->func)
        info->full_func = wake_relative(&row->signature);
}

static uintptr_t switch_index(const struct wake_site *row, const char *switches)
{
    return (uintptr_t)wake_relative(&row->on) - (uintptr_t)switches;
}

struct wake_place wake_row_place(const struct wake_runtime *runtime, const struct wake_site *row)
{
    const struct wake_registered_row *registered = wake_row_registered(row);
    if (registered)
        return (struct wake_place){registered->block.block ? &registered->block : NULL,
                                   registered->index};
    for (const struct wake_object *object = runtime->objects; object; object = object->next) {
        uintptr_t at = switch_index(row, object->switches);
        if (at >= object->block.switch_count)
            continue;
        uint32_t index =
            __atomic_load_n(&object->block.shared_site_of_switch[at], __ATOMIC_RELAXED);
        if (index < object->block.site_count)
            return (struct wake_place){&object->block, index};
    }
    return (struct wake_place){NULL, 0};
}

_Atomic uint64_t *wake_place_calls(const struct wake_site *row, struct wake_place place)
{
    if (wake_row_registered(row))
        return &wake_row_registered(row)->calls;
    if (!place.block)
        return NULL;
    struct wake_object *object =
        (struct wake_object *)((uintptr_t)place.block - offsetof(struct wake_object, block));
    _Atomic uint64_t *calls = object->calls;
    if (!calls) {
        WAKE_KEEP_ERRNO;
        size_t size = place.block->site_count * sizeof *calls;
        _Atomic uint64_t *made = wake_map_pages(size);
        if (atomic_compare_exchange_strong(&object->calls, &calls, made))
            calls = made;
        else if (made)
            wake_unmap((void *)made, size);
    }
    return calls ? calls + place.index : NULL;
}

const struct wake_sections *wake_row_sections(const struct wake_runtime *runtime,
                                              const struct wake_site *row)
{
    for (const struct wake_object *object = runtime->objects; object; object = object->next)
        if (object->loaded && (uintptr_t)row >= (uintptr_t)object->sections.rows &&
            (uintptr_t)row < (uintptr_t)object->sections.rows_end)
            return &object->sections;
    return NULL;
}

static uint32_t describe_row(const void *context, uint32_t row, struct wake_site_info *info)
{
    const struct wake_sections *sections = context;
    wake_row_info(&sections->rows[row], info);
    return (uint32_t)switch_index(&sections->rows[row], sections->switches);
}

static void add_block(struct wake_runtime *runtime, const struct wake_sections *sections,
                      const char *name, struct wake_site_block *block)
{
    struct wake_site_source source = {name,
                                      WAKE_OWN_TRAITS,
                                      (uint32_t)(sections->rows_end - sections->rows),
                                      (uint32_t)(sections->switches_end - sections->switches),
                                      describe_row,
                                      sections};
    if (!wake_sites_add(runtime, &source, true, block))
        wake_warn("no room in the trace for the sites of ", *name ? name : "the program",
                  "; they can only print", NULL);
}

/* No other data may lie in the pages that are about to be replaced. */
static bool is_fenced(const struct wake_sections *sections, size_t page)
{
    uintptr_t start = (uintptr_t)sections->switches;
    uintptr_t end = (uintptr_t)sections->switches_end;
    uintptr_t guard = (uintptr_t)sections->guard;
    size_t alignment = page;
    /* The guard is aligned for the largest page of the architecture. */
    while (alignment < 65536 && wake_round_up(end, alignment) != guard)
        alignment *= 2;
    return start % page == 0 && wake_round_up(end, alignment) == guard;
}

static void share_switches(struct wake_runtime *runtime, struct wake_object *object)
{
    size_t page = runtime->image.geometry.page_size;
    if (!runtime->has_file || !object->block.block)
        return;
    object->shared =
        is_fenced(&object->sections, page) && object->block.switches_offset % page == 0 &&
        wake_map_alias(runtime, object->sections.switches, object->block.switches_offset,
                       wake_round_up(object->block.switch_count, page));
    if (!object->shared)
        object->block.block->private_switches = 1;
}

static void switch_privately(const struct wake_runtime *runtime, const struct wake_object *object,
                             const struct wake_rules *rules)
{
    bool can_record = runtime->recording && object->block.block;
    for (const struct wake_site *row = object->sections.rows; row < object->sections.rows_end;
         row++) {
        struct wake_site_names names;
        struct wake_site_info info;
        wake_row_info(row, &info);
        wake_site_complete(&info, &names);
        struct wake_verdict verdict = wake_rules_judge(rules, &info, wake_default_flags(&info));
        if (!can_record)
            verdict.flags &= ~(unsigned)WAKE_FLAG_RECORD;
        atomic_store_explicit((_Atomic uint8_t *)wake_relative(&row->on),
                              wake_switch_value(wake_state_value(&verdict)), memory_order_relaxed);
    }
}

static void switch_if_private(struct wake_runtime *runtime, const struct wake_object *object)
{
    if (object->loaded && !object->shared &&
        wake_rule_cache_update(&runtime->rules, &runtime->image))
        switch_privately(runtime, object, &runtime->rules.rules);
}

/* The gate knows a site by the address of its switch, and a trace by the version of its rules. */
static void outdate_decisions(const struct wake_runtime *runtime)
{
    if (runtime->decisions_version)
        *runtime->decisions_version = WAKE_TABLE_IS_STALE;
}

void wake_objects_switch_private(struct wake_runtime *runtime)
{
    for (const struct wake_object *object = runtime->objects; object; object = object->next)
        switch_if_private(runtime, object);
}

void wake_objects_remap(struct wake_runtime *runtime, uint64_t shift)
{
    wake_rule_cache_free(&runtime->rules);
    outdate_decisions(runtime);
    for (struct wake_object *object = runtime->objects; object; object = object->next) {
        object->block.switches_offset += shift;
        bool was_shared = object->shared;
        if (!object->loaded)
            continue;
        share_switches(runtime, object);
        if (was_shared && !object->shared)
            wake_mapping_blank(object->sections.switches, object->block.switch_count);
    }
    wake_objects_switch_private(runtime);
}

static struct wake_object *loaded_object(const struct wake_runtime *runtime, const char *switches)
{
    struct wake_object *object = runtime->objects;
    while (object && !(object->loaded && object->switches == switches))
        object = object->next;
    return object;
}

/*
 * An unloaded object stays findable until now, because at exit threads trace on after its release.
 */
static struct wake_object *object_for(struct wake_runtime *runtime,
                                      const struct wake_site_block *block)
{
    struct wake_object *found = NULL;
    for (struct wake_object *object = runtime->objects; object; object = object->next) {
        if (object->loaded)
            continue;
        object->switches = NULL;
        if (object->block.block == block->block)
            found = object;
    }
    if (found || !(found = wake_allocate(runtime, sizeof *found)))
        return found;
    found->block = *block;
    found->next = runtime->objects;
    runtime->objects = found;
    return found;
}

void wake_object_add(struct wake_runtime *runtime, const struct wake_sections *sections,
                     const char *name)
{
    struct wake_site_block block;
    if (sections->rows == sections->rows_end || loaded_object(runtime, sections->switches))
        return;
    add_block(runtime, sections, name, &block);
    struct wake_object *object = object_for(runtime, &block);
    if (!object)
        return;
    outdate_decisions(runtime);
    object->sections = *sections;
    object->switches = sections->switches;
    object->shared = false;
    object->loaded = true;
    share_switches(runtime, object);
    switch_if_private(runtime, object);
}

void wake_object_release(struct wake_runtime *runtime, const char *switches)
{
    struct wake_object *object = loaded_object(runtime, switches);
    if (!object)
        return;
    object->loaded = false;
    /* A child that exits must not make its parent's objects look unloaded. */
    if (object->block.block && runtime->process->is_creator && !runtime->process->exited)
        object->block.block->unloaded_by = runtime->process->pid;
}

void wake_objects_outlive_exit(const struct wake_runtime *runtime)
{
    for (const struct wake_object *object = runtime->objects; object; object = object->next) {
        if (object->block.block && runtime->process->is_creator)
            object->block.block->unloaded_by = 0;
    }
}

bool wake_row_is_loaded(const struct wake_runtime *runtime, const struct wake_site *row)
{
    for (const struct wake_object *object = runtime->objects; object; object = object->next) {
        uintptr_t offset = (uintptr_t)row - (uintptr_t)object->sections.rows;
        if (object->loaded && offset % sizeof *row == 0 &&
            offset < (uintptr_t)object->sections.rows_end - (uintptr_t)object->sections.rows)
            return true;
    }
    return false;
}
