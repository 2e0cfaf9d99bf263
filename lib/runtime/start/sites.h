/* Giving sites their place in the trace: those of an object, or the one of a wake_vlog call. */
#ifndef WAKE_RUNTIME_START_SITES_H
#define WAKE_RUNTIME_START_SITES_H

#include "lib/format/site_block.h"
#include "lib/format/site_builder.h"
#include "lib/runtime/state/runtime.h"

/* A site's place in the trace; `block` is NULL if the trace had no room for it. */
struct wake_place {
    const struct wake_site_block *block;
    uint32_t index;
};

/*
 * Finds or adds their block, and applies the rules to it. With `own_pages` the switches can be
 * mapped elsewhere. False, with `block` all zero, if the trace has no room. Needs the lock.
 */
bool wake_sites_add(struct wake_runtime *runtime, const struct wake_site_source *source,
                    bool own_pages, struct wake_site_block *block);

#endif
