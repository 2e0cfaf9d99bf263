#include "lib/runtime/start/sites.h"

#include "lib/rules/apply_rules.h"

bool wake_sites_add(struct wake_runtime *runtime, const struct wake_site_source *source,
                    bool own_pages, struct wake_site_block *block)
{
    uint64_t array[48]; /* enough for a single site */
    WAKE_SCOPED_BUFFER body = WAKE_BUFFER_IN(array);
    wake_site_body_build(&body, source);
    if (!wake_may_grow(runtime, body.length) ||
        !wake_site_block_add(&runtime->image, &body, own_pages, block)) {
        *block = (struct wake_site_block){0};
        return false;
    }
    block->block->unloaded_by = 0;
    wake_apply_rules_to_block(&runtime->image, &runtime->rules, &body, block);
    return true;
}
