#include "lib/rules/rule_cache.h"

#include "lib/format/clock.h"
#include "lib/format/notice_ring.h"
#include "lib/format/rule_store.h"
#include "lib/rules/list.h"

void wake_rule_cache_free(struct wake_rule_cache *cache)
{
    wake_rules_free(&cache->rules);
    *cache = (struct wake_rule_cache){0};
}

static void find_next_deadline(struct wake_rule_cache *cache, size_t first)
{
    cache->next_deadline = first ? cache->next_deadline : 0;
    for (size_t i = first; i < wake_rules_count(&cache->rules); i++) {
        uint64_t deadline = wake_rules_at(&cache->rules, i)->deadline;
        if (deadline > cache->rules.expired &&
            (!cache->next_deadline || deadline < cache->next_deadline))
            cache->next_deadline = deadline;
    }
}

static bool load_new_rules(struct wake_rule_cache *cache, struct wake_image *image)
{
    uint64_t array[64];
    WAKE_SCOPED_BUFFER parts = WAKE_BUFFER_IN(array);
    if (!wake_rule_store_read(image, &cache->version, &parts))
        wake_rules_clear(&cache->rules);
    size_t known = wake_rules_count(&cache->rules);
    for (size_t at = 0; at < parts.length;) {
        const struct wake_rule_part *part = (const void *)(parts.data + at);
        if (wake_rules_load(&cache->rules, part + 1, (size_t)part->length) == -ENOMEM)
            return false;
        at += sizeof *part + (size_t)wake_round_up(part->length, sizeof(uint64_t));
    }
    find_next_deadline(cache, known);
    return !parts.failed;
}

bool wake_rule_cache_update(struct wake_rule_cache *cache, struct wake_image *image)
{
    /* A fork has caught another thread in here, so the buffers cannot even be freed. */
    if (cache->is_updating)
        *cache = (struct wake_rule_cache){0};
    cache->is_updating = true;
    atomic_signal_fence(memory_order_seq_cst);
    if (cache->trace_id != image->header->identity.id) {
        cache->trace_id = image->header->identity.id;
        cache->version = 0;
    }
    bool is_loaded = (cache->version && cache->version == image->header->rules_current) ||
                     load_new_rules(cache, image);
    if (!is_loaded)
        wake_rule_cache_free(cache);
    cache->rules.expired = wake_extra(image)->rules_expired;
    if (cache->next_deadline && cache->next_deadline <= cache->rules.expired)
        find_next_deadline(cache, 0);
    atomic_signal_fence(memory_order_seq_cst);
    cache->is_updating = false;
    return is_loaded;
}

static void tell_of_expiry(struct wake_image *image, const struct wake_rules *rules, uint64_t now)
{
    char array[sizeof((struct wake_stored_notice *)NULL)->text];
    WAKE_SCOPED_BUFFER text = WAKE_BUFFER_IN(array);
    const char *previous = "";
    for (size_t i = 0; i < wake_rules_count(rules) && text.length < sizeof array; i++) {
        const struct wake_rule *rule = wake_rules_at(rules, i);
        const char *typed = wake_rules_string(rules, rule->text);
        if (rule->deadline > rules->expired && rule->deadline <= now &&
            strcmp(typed, previous) != 0) {
            wake_buffer_add_text(&text, text.length ? "; " : "");
            wake_buffer_add_text(&text, typed);
            previous = typed;
        }
    }
    wake_notice_add(image, WAKE_NOTICE_CONTROL, 0, "time is up for: ", wake_buffer_text(&text));
}

bool wake_rule_cache_expire(struct wake_rule_cache *cache, struct wake_image *image)
{
    uint64_t now = wake_boot_ns();
    bool is_due = false;
    while (wake_rule_cache_update(cache, image) && cache->next_deadline &&
           cache->next_deadline <= now) {
        uint64_t expired = cache->rules.expired;
        if (atomic_compare_exchange_strong(&wake_extra(image)->rules_expired, &expired, now))
            tell_of_expiry(image, &cache->rules, now);
        is_due = true;
    }
    return is_due;
}

void wake_rule_cache_condense(const struct wake_rule_cache *cache, struct wake_rules *rules)
{
    wake_rules_clear(rules);
    bool failed = wake_rules_remember(rules, &cache->rules) < 0;
    wake_rules_expire(rules, cache->rules.expired);
    rules->rules.failed |= failed;
}

void wake_stored_rules(struct wake_image *image, struct wake_rules *rules)
{
    WAKE_SCOPED_RULE_CACHE cache = {0};
    bool is_loaded = wake_rule_cache_update(&cache, image);
    wake_rule_cache_condense(&cache, rules);
    rules->rules.failed |= !is_loaded;
}
