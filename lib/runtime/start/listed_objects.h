/*
 * Programs and DLLs whose sites are listings: see wakelog/listed.h. Their pages cannot be mapped
 * over, so each slot points to its switch in the image.
 */
#ifndef WAKE_RUNTIME_START_LISTED_OBJECTS_H
#define WAKE_RUNTIME_START_LISTED_OBJECTS_H

#include "lib/format/listing.h"
#include "lib/os/loaded_objects.h"
#include "lib/runtime/start/objects.h"
#include "lib/runtime/state/public.h"

/* Never freed, and used again only for the same block. */
struct wake_listed_object {
    struct wake_listed_object *next;
    char *data, *data_end; /* NULL once it has been unloaded */
    const char *name;
    struct wake_site_block block;
    struct wake_registered_row *rows[]; /* of each site, from its first call */
};

static inline struct wake_slot_ *wake_listing_slots(struct wake_listing_ *listing)
{
    return (struct wake_slot_ *)(listing + 1);
}

/* The rest need the lock. */
/* The loaded object whose data holds this address, or NULL. */
struct wake_listed_object *wake_listed_object_at(const struct wake_runtime *runtime,
                                                 const void *address);
void wake_listed_object_add(struct wake_runtime *runtime, const struct wake_loaded_objects *loaded);
void wake_listed_object_release(struct wake_runtime *runtime,
                                const struct wake_loaded_objects *loaded);
/* After the image has moved to other addresses. What lay at the old ones must stay readable. */
void wake_listed_objects_follow(struct wake_runtime *runtime);

#endif
