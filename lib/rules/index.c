/*
 * Each rule is chained by one thing that its sites must have exactly. The index is a head for each
 * bucket and then a link for each rule, as many of one as of the other.
 */
#include "lib/rules/index.h"

#include "lib/base/hash.h"
#include "lib/rules/list.h"

enum { INDEXED_RULES_MIN = 32 };
#define END_OF_RULE_CHAIN UINT32_MAX

static size_t bucket_of_key(enum wake_key key, const char *name, uint32_t line, size_t count)
{
    return wake_hash_text((uint64_t)line << 8 | key, name) % count;
}

static size_t bucket_of_selector(const struct wake_rules *rules,
                                 const struct wake_selector *selector)
{
    size_t count = wake_rules_count(rules);
    if (wake_rules_is_literal(rules, selector->func))
        return bucket_of_key(WAKE_KEY_FUNC, wake_rules_string(rules, selector->func), 0, count);
    if (selector->last_line && selector->first_line == selector->last_line)
        return bucket_of_key(WAKE_KEY_LINE, "", selector->last_line, count);
    if (wake_rules_is_literal(rules, selector->file))
        return bucket_of_key(WAKE_KEY_FILE,
                             wake_base_name(wake_rules_string(rules, selector->file)), 0, count);
    if (wake_rules_is_literal(rules, selector->module))
        return bucket_of_key(WAKE_KEY_MODULE, wake_rules_string(rules, selector->module), 0, count);
    return bucket_of_key(WAKE_KEY_NONE, "", 0, count);
}

static size_t size_of_rule_index(const struct wake_rules *rules)
{
    return 2 * wake_rules_count(rules) * sizeof(uint32_t);
}

void wake_rules_reindex(struct wake_rules *rules)
{
    size_t count = wake_rules_count(rules);
    rules->index.length = 0;
    if (count < INDEXED_RULES_MIN)
        return;
    uint32_t *heads = wake_buffer_add_zeros(&rules->index, size_of_rule_index(rules));
    if (!heads)
        return;
    uint32_t *links = heads + count;
    for (size_t i = 0; i < count; i++)
        heads[i] = END_OF_RULE_CHAIN;
    for (size_t i = count; i-- > 0;) {
        uint32_t *head = &heads[bucket_of_selector(rules, &wake_rules_at(rules, i)->selector)];
        links[i] = *head;
        *head = (uint32_t)i;
    }
}

struct wake_candidates wake_candidates_of(const struct wake_rules *rules,
                                          const struct wake_site_info *site)
{
    struct wake_candidates candidates = {.rules = rules};
    size_t count = wake_rules_count(rules);
    if (!count || rules->index.length != size_of_rule_index(rules))
        return candidates;

    const uint32_t *heads = (const uint32_t *)(const void *)rules->index.data;
    const char *names[WAKE_KEYS] = {"", site->func, "", wake_base_name(site->file), site->module};
    candidates.links = heads + count;
    for (enum wake_key key = 0; key < WAKE_KEYS; key++)
        candidates.next[key] =
            heads[bucket_of_key(key, names[key], key == WAKE_KEY_LINE ? site->line : 0, count)];
    return candidates;
}

const struct wake_rule *wake_next_candidate(struct wake_candidates *candidates)
{
    const struct wake_rules *rules = candidates->rules;
    uint32_t *next = candidates->next;
    if (!candidates->links)
        return *next < wake_rules_count(rules) ? wake_rules_at(rules, (*next)++) : NULL;

    uint32_t first = END_OF_RULE_CHAIN;
    for (size_t key = 0; key < WAKE_KEYS; key++)
        first = next[key] < first ? next[key] : first;
    if (first == END_OF_RULE_CHAIN)
        return NULL;
    /* Two keys may share a bucket, and so a chain. */
    for (size_t key = 0; key < WAKE_KEYS; key++)
        if (next[key] == first)
            next[key] = candidates->links[first];
    return wake_rules_at(rules, first);
}
