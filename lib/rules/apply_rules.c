#include "lib/rules/apply_rules.h"

#include <errno.h>

#include "lib/base/hash.h"
#include "lib/format/rule_store.h"

/* Each retry means that another change succeeded. The bound is for a scribbled trace. */
enum { APPLY_ATTEMPTS = 10000 };

static void set_limit(struct wake_image *image, const struct wake_site_block *block, uint32_t index,
                      const struct wake_verdict *verdict)
{
    struct wake_rate_limit *rate_limits = wake_site_rate_limits(image, block, verdict->limit != 0);
    if (rate_limits && (rate_limits[index].limit != verdict->limit ||
                        rate_limits[index].period_ms != verdict->period_ms)) {
        rate_limits[index].period_ms = verdict->period_ms;
        rate_limits[index].window = 0;
        rate_limits[index].limit = verdict->limit;
    }
}

bool wake_settle_switch(const struct wake_image *image, uint64_t version, _Atomic uint8_t *place,
                        uint8_t value)
{
    if (atomic_load_explicit(place, memory_order_relaxed) == value)
        return true;
    if (version & WAKE_RULES_CHANGING || image->header->rules_current != version)
        return false;
    *place = value;
    if (image->header->rules_current == version)
        return true;
    *place = WAKE_SWITCH_UNSETTLED;
    return false;
}

/* Settles the sites that ask first, or with `is_new` all. False if the rules have moved on. */
static bool settle_block(struct wake_image *image, const struct wake_rule_cache *cache,
                         const struct wake_site_body *body, const struct wake_site_block *block,
                         bool is_new)
{
    for (uint32_t i = 0; i < block->site_count; i++) {
        struct wake_site_info info;
        if (!is_new && !(block->states[i].flags & WAKE_FLAG_ASK))
            continue;
        wake_site_body_info(body, i, &info);
        struct wake_verdict verdict = {.flags = wake_default_flags(&info)};
        if (wake_rules_count(&cache->rules))
            verdict = wake_rules_judge(&cache->rules, &info, verdict.flags);
        if (!wake_settle_switch(image, cache->version, &block->states[i].flags,
                                wake_state_value(&verdict)))
            return false;
        /* A guard that is on does not call the library, so nothing else would tell that it was. */
        if (info.kind == WAKE_KIND_GUARD_ && verdict.flags & WAKE_FLAGS_ON)
            block->states[i].reached = 1;
        if (verdict.limit || block->block->rate_limits)
            set_limit(image, block, i, &verdict);
    }
    for (uint32_t i = 0; i < block->switch_count; i++) {
        uint32_t site = body->site_of_switch[i];
        if (site < block->site_count &&
            !wake_settle_switch(image, cache->version, &block->switches[i],
                                wake_switch_value(block->states[site].flags)))
            return false;
    }
    return true;
}

/* It may stop half way: the change that came in between settles the rest. */
static void settle_all_blocks(struct wake_image *image, struct wake_rule_cache *cache)
{
    WAKE_SCOPED_SITE_WALK walk = {0};
    bool goes_on = wake_rule_cache_update(cache, image);
    while (goes_on && wake_site_walk_next(image, &walk))
        goes_on = settle_block(image, cache, &walk.body, &walk.block, false);
}

static void mark_switches(const struct wake_site_body *body, const struct wake_site_block *block)
{
    for (uint32_t i = 0; i < block->switch_count; i++) {
        uint32_t site = body->site_of_switch[i];
        if (site < block->site_count && block->states[site].flags == WAKE_SWITCH_UNSETTLED)
            block->switches[i] = WAKE_SWITCH_UNSETTLED;
    }
}

void wake_apply_rules_to_block(struct wake_image *image, struct wake_rule_cache *cache,
                               const struct wake_buffer *bytes, const struct wake_site_block *block)
{
    struct wake_site_body body;
    if (!wake_site_body_parse(&body, bytes))
        return;
    /* A change that is under way may have missed this block. */
    if (wake_rule_cache_update(cache, image) && !(cache->version & WAKE_RULES_CHANGING) &&
        settle_block(image, cache, &body, block, true) &&
        image->header->rules_current == cache->version)
        return;
    for (uint32_t i = 0; i < block->site_count; i++)
        block->states[i].flags = WAKE_SWITCH_UNSETTLED;
    mark_switches(&body, block);
}

static bool is_any_rule(void *unused, const struct wake_rule *rule)
{
    (void)unused, (void)rule;
    return true;
}

/* `rules` follow the present ones, or with `replace` take their place. */
static bool site_will_change(const struct wake_rules *rules, bool replace,
                             const struct wake_site_info *info, unsigned state)
{
    if (state & WAKE_FLAG_ASK)
        return replace || wake_rules_visit(rules, info, is_any_rule, NULL);
    return wake_rules_judge(rules, info, replace ? wake_default_flags(info) : state).flags != state;
}

static bool mark_changing_sites(struct wake_image *image, const struct wake_rules *rules,
                                bool replace)
{
    WAKE_SCOPED_SITE_WALK walk = {0};
    while (wake_site_walk_next(image, &walk)) {
        for (uint32_t i = 0; i < walk.block.site_count; i++) {
            struct wake_site_info info;
            wake_site_body_info(&walk.body, i, &info);
            if (site_will_change(rules, replace, &info, walk.block.states[i].flags))
                walk.block.states[i].flags = WAKE_SWITCH_UNSETTLED;
        }
        mark_switches(&walk.body, &walk.block);
    }
    return !walk.bytes.failed;
}

static int replace_stored_rules(struct wake_image *image, const struct wake_rule_cache *cache,
                                const struct wake_rules *batch)
{
    WAKE_SCOPED_RULES rules = {0};
    WAKE_SCOPED_BUFFER bytes = {0};
    wake_rule_cache_condense(cache, &rules);
    if (rules.rules.failed)
        return -ENOMEM;
    if (batch->reset)
        wake_rules_reset(&rules);
    if (wake_rules_remember(&rules, batch) < 0)
        return -ENOMEM;
    wake_rules_save(&rules, &bytes);
    if (bytes.failed || (batch->reset && !mark_changing_sites(image, &rules, true)))
        return -ENOMEM;
    return wake_rule_store_replace(image, cache->version, &bytes);
}

static int append_stored_rules(struct wake_image *image, uint64_t version,
                               const struct wake_rules *batch)
{
    uint64_t array[64];
    WAKE_SCOPED_BUFFER bytes = WAKE_BUFFER_IN(array);
    wake_rules_save(batch, &bytes);
    if (bytes.failed || !mark_changing_sites(image, batch, false))
        return -ENOMEM;
    return wake_rule_store_append(image, version, &bytes);
}

static int try_change(struct wake_image *image, struct wake_rule_cache *cache,
                      const struct wake_rules *batch)
{
    wake_rule_store_begin_change(image);
    if (!wake_rule_cache_update(cache, image))
        return -ENOMEM;
    if (!(cache->version & WAKE_RULES_CHANGING))
        return -EAGAIN;
    int result = batch->reset ? -ENOSPC : append_stored_rules(image, cache->version, batch);
    return result == -ENOSPC ? replace_stored_rules(image, cache, batch) : result;
}

int wake_apply_rules(struct wake_image *image, const struct wake_rules *batch,
                     struct wake_rule_cache *cache)
{
    WAKE_SCOPED_RULE_CACHE own = {0};
    int result = -EAGAIN;
    cache = cache ? cache : &own;
    wake_rule_cache_expire(cache, image);
    for (int attempt = 0; attempt < APPLY_ATTEMPTS && result == -EAGAIN; attempt++)
        result = try_change(image, cache, batch);
    if (result < 0)
        wake_rule_store_give_up(image, image->header->rules_current);
    settle_all_blocks(image, cache);
    return result;
}

void wake_apply_deadlines(struct wake_image *image, struct wake_rule_cache *cache)
{
    if (wake_rule_cache_expire(cache, image))
        settle_all_blocks(image, cache);
}

static void collect_matches(struct wake_image *image, const struct wake_rules *batch,
                            struct wake_buffer *hashes)
{
    WAKE_SCOPED_SITE_WALK walk = {0};
    while (wake_site_walk_next(image, &walk)) {
        for (uint32_t i = 0; i < walk.block.site_count; i++) {
            struct wake_site_info info;
            wake_site_body_info(&walk.body, i, &info);
            if (!wake_rules_match(batch, &info))
                continue;
            uint64_t hash =
                wake_hash_text(wake_hash_text(wake_site_hash(&info), info.file), info.class_name);
            hash = wake_hash_word(hash, info.kind) | 1;
            wake_buffer_add(hashes, &hash, sizeof hash);
        }
    }
}

size_t wake_count_matching_sites(struct wake_image *image, const struct wake_rules *batch)
{
    uint64_t hash_array[32];
    uint64_t cell_array[65];
    WAKE_SCOPED_BUFFER hashes = WAKE_BUFFER_IN(hash_array);
    WAKE_SCOPED_BUFFER table = WAKE_BUFFER_IN(cell_array);
    collect_matches(image, batch, &hashes);
    size_t count = hashes.length / sizeof(uint64_t);
    size_t cell_count = 2 * count + 1;
    uint64_t *cells = wake_buffer_add_zeros(&table, cell_count * sizeof *cells);
    if (!cells)
        return count;
    size_t distinct = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t hash = ((const uint64_t *)(void *)hashes.data)[i];
        size_t at = hash % cell_count;
        while (cells[at] && cells[at] != hash)
            at = (at + 1) % cell_count;
        distinct += !cells[at];
        cells[at] = hash;
    }
    return distinct;
}
