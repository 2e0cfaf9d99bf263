#include "lib/runtime/start/listed_objects.h"

#include "lib/runtime/print/warn.h"
#include "lib/runtime/state/arena.h"

/* A slot. Its place among those of its object is the index of its switch. */
struct listed_slot {
    struct wake_listing_ *listing;
    uint32_t index;
};

/* Other data holds no mark that its own address follows. */
__attribute__((no_sanitize("address", "thread"))) static struct wake_listing_ *
next_listing(char *from, const char *end)
{
    for (; end - from >= (ptrdiff_t)sizeof(struct wake_listing_); from += sizeof(uint64_t)) {
        struct wake_listing_ *listing = (void *)from;
        if (listing->wake_mark == WAKE_LISTING_MARK_ && listing->wake_self == listing)
            return listing;
    }
    return NULL;
}

struct recent_path {
    const char *given, *slashed;
};

/* So that rules and modules mean the same wherever the trace is read. */
static const char *path_with_slashes(struct wake_runtime *runtime, struct recent_path *recent,
                                     const char *path)
{
    if (path == recent->given)
        return recent->slashed;
    char *copy = strchr(path, '\\') ? wake_allocate(runtime, strlen(path) + 1) : NULL;
    for (size_t i = 0; copy && path[i]; i++)
        copy[i] = (char)(path[i] == '\\' ? '/' : path[i]);
    *recent = (struct recent_path){path, copy ? copy : path};
    return recent->slashed;
}

static void gather_slots(struct wake_runtime *runtime, char *data, const char *end,
                         struct wake_buffer *slots)
{
    struct recent_path recent = {0};
    for (struct wake_listing_ *listing; (listing = next_listing(data, end));
         data = (char *)(listing + 1)) {
        if (listing->wake_bytes >> 24 == WAKE_KIND_REMOVED_)
            listing->wake_file = listing->wake_format =
                path_with_slashes(runtime, &recent, listing->wake_format);
        listing->wake_file = path_with_slashes(runtime, &recent, listing->wake_file);
        listing->wake_place = 1 + (uint32_t)(slots->length / sizeof(struct listed_slot));
        for (uint32_t index = 0; index < listing->wake_count; index++)
            wake_buffer_add(slots, &(struct listed_slot){listing, index},
                            sizeof(struct listed_slot));
    }
}

static uint32_t describe_listed_slot(const void *slots, uint32_t row, struct wake_site_info *info)
{
    const struct listed_slot *slot = (const struct listed_slot *)slots + row;
    wake_listing_info(slot->listing, slot->index, WAKE_OWN_TRAITS, info);
    return row;
}

static bool add_listed_block(struct wake_runtime *runtime, const char *name,
                             const struct wake_buffer *slots, struct wake_site_block *block)
{
    uint32_t count = (uint32_t)(slots->length / sizeof(struct listed_slot));
    struct wake_site_source source = {name,  WAKE_OWN_TRAITS,      count,
                                      count, describe_listed_slot, slots->data};
    if (!count || (!slots->failed && wake_sites_add(runtime, &source, false, block)))
        return true;
    wake_warn("no room in the trace for the sites of ", *name ? name : "the program",
              "; they can only print", NULL);
    return false;
}

struct wake_listed_object *wake_listed_object_at(const struct wake_runtime *runtime,
                                                 const void *address)
{
    struct wake_listed_object *object = runtime->listed_objects;
    while (object && (uintptr_t)address - (uintptr_t)object->data >=
                         (uintptr_t)object->data_end - (uintptr_t)object->data)
        object = object->next;
    return object;
}

static struct wake_listed_object *listed_object_for(struct wake_runtime *runtime,
                                                    const struct wake_site_block *block)
{
    struct wake_listed_object *object = runtime->listed_objects;
    while (object && (object->data || object->block.block != block->block))
        object = object->next;
    if (object ||
        !(object = wake_allocate(runtime, sizeof *object + block->site_count * sizeof(void *))))
        return object;
    object->block = *block;
    object->next = runtime->listed_objects;
    return runtime->listed_objects = object;
}

void wake_listed_object_add(struct wake_runtime *runtime, const struct wake_loaded_objects *loaded)
{
    WAKE_SCOPED_BUFFER slots = {0};
    struct wake_site_block block = {0};
    if (!loaded->data || wake_listed_object_at(runtime, loaded->data))
        return;
    gather_slots(runtime, loaded->data, loaded->data_end, &slots);
    add_listed_block(runtime, loaded->object, &slots, &block);
    struct wake_listed_object *object = listed_object_for(runtime, &block);
    if (!object)
        return;
    object->data = loaded->data;
    object->data_end = loaded->data_end;
    object->name = loaded->object;
}

/* The program stays, since its threads trace on while it exits. */
void wake_listed_object_release(struct wake_runtime *runtime,
                                const struct wake_loaded_objects *loaded)
{
    struct wake_listed_object *object = wake_listed_object_at(runtime, loaded->data);
    if (!object || !*object->name || loaded->is_exiting)
        return;
    object->data = object->data_end = NULL;
    if (object->block.block)
        object->block.block->unloaded_by = runtime->process->pid;
}

/* The new image has a copy of the block, which adding it again finds. */
static void follow_listed_block(struct wake_runtime *runtime, struct wake_listed_object *object)
{
    WAKE_SCOPED_BUFFER slots = {0};
    struct wake_site_block block = {0};
    gather_slots(runtime, object->data, object->data_end, &slots);
    if (!add_listed_block(runtime, object->name, &slots, &block) ||
        block.site_count != object->block.site_count)
        return;
    for (uint32_t site = 0; site < block.site_count; site++) {
        struct wake_registered_row *row = object->rows[site];
        if (row) {
            row->its_switch = block.switches + (row->its_switch - object->block.switches);
            row->block = block;
        }
    }
    object->block = block;
    /* Each will ask again. */
    const struct listed_slot *slot = (const void *)slots.data;
    for (uint32_t i = 0; i < block.switch_count; i++)
        __atomic_store_n(&wake_listing_slots(slot[i].listing)[slot[i].index].wake_switch, NULL,
                         __ATOMIC_RELAXED);
}

void wake_listed_objects_follow(struct wake_runtime *runtime)
{
    for (struct wake_listed_object *object = runtime->listed_objects; object; object = object->next)
        if (object->data && object->block.block)
            follow_listed_block(runtime, object);
}
