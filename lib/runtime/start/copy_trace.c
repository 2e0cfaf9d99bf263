#include "lib/runtime/start/copy_trace.h"

#include <string.h>

#include "lib/format/site_block.h"
#include "lib/rules/apply_rules.h"

/* Each retry means that the rules were changed meanwhile. */
enum { COPY_RULES_ATTEMPTS = 100 };

uint64_t wake_heap_shift(const struct wake_geometry *to, const struct wake_image *from)
{
    uint64_t top = from->header->heap_top;
    bool fits_in_front = top <= from->geometry.heap + (to->pool - to->heap);
    return (fits_in_front ? to->heap : wake_back_heap(to)) - from->geometry.heap;
}

static bool copy_site_block(struct wake_image *to, const struct wake_site_walk *walk,
                            uint64_t shift)
{
    const struct wake_site_block *sites = &walk->block;
    struct wake_block_ref copy = {.offset = walk->offset + shift,
                                  .checksum = sites->block->checksum,
                                  .size = (uint32_t)walk->bytes.length};
    uint64_t size =
        wake_block_extra(&copy) - copy.offset + sites->site_count * sizeof *sites->states;
    if (!wake_image_write(to, copy.offset, sites->block, size) ||
        !wake_image_write(to, sites->switches_offset + shift, (const void *)sites->switches,
                          sites->switch_count))
        return false;
    copy.block = wake_image_at(to, copy.offset, size);
    copy.block->switches = sites->switches_offset + shift;
    copy.block->rate_limits = 0;
    wake_catalog_link(to, &copy);
    return true;
}

static void copy_settings(struct wake_image *to, const struct wake_image *from)
{
    wake_extra(to)->crash_setup = wake_extra(from)->crash_setup;
    wake_extra(to)->announce_name = wake_extra(from)->announce_name;
    wake_extra(to)->announce_mark = wake_extra(from)->announce_mark;
    to->header->has_sink = from->header->has_sink;
    memcpy(to->header->output, from->header->output, sizeof to->header->output);
}

bool wake_copy_sites(struct wake_image *to, struct wake_image *from, uint64_t shift)
{
    WAKE_SCOPED_SITE_WALK walk = {0};
    while (wake_site_walk_next(from, &walk)) {
        if (!copy_site_block(to, &walk, shift))
            return false;
    }
    /* After the walk, so that both cover what another process has added meanwhile. */
    uint64_t top = from->header->heap_top;
    to->header->heap_top = top ? top + shift : 0;
    to->header->site_ids = from->header->site_ids;
    copy_settings(to, from);
    return !walk.bytes.failed && to->header->heap_top <= wake_heap_end(&to->geometry);
}

static bool copy_rules_once(struct wake_image *to, struct wake_image *from)
{
    WAKE_SCOPED_RULES rules = {0};
    wake_stored_rules(from, &rules);
    rules.reset = true;
    return wake_apply_rules(to, &rules, NULL) == 0;
}

bool wake_copy_rules(struct wake_image *to, struct wake_image *from)
{
    for (int attempt = 0; attempt < COPY_RULES_ATTEMPTS; attempt++) {
        uint64_t version = from->header->rules_current;
        if (!copy_rules_once(to, from))
            return false;
        if (from->header->rules_current == version)
            break;
    }
    return true;
}
