/*
 * Each rule is chained by one thing that its sites must have exactly. The index is a head for each
 * bucket and then a link for each rule, as many of one as of the other.
 */
#include "lib/rules/index.h"

enum { INDEXED_RULES_MIN = 32 };
#define END_OF_RULE_CHAIN UINT32_MAX

/* The rules that have no exact value share the first bucket. */
static size_t bucket_of_selector(const struct wake_rules *rules,
                                 const struct wake_selector *selector)
{
    unsigned rank = 0;
    uint64_t key = 0;
    for (size_t id = 0; id < WAKE_KEYWORDS; id++) {
        const struct wake_keyword *keyword = wake_keywords[id];
        struct wake_operand value = wake_selector_get(rules, selector, keyword);
        if (keyword->index_rank > rank && keyword->is_exact(&value)) {
            rank = keyword->index_rank;
            key = keyword->key(&value) + id;
        }
    }
    return (size_t)(key % wake_rules_count(rules));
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
    candidates.links = heads + count;
    candidates.next[candidates.chains++] = heads[0];
    for (size_t id = 0; id < WAKE_KEYWORDS; id++) {
        const struct wake_keyword *keyword = wake_keywords[id];
        if (!keyword->index_rank)
            continue;
        struct wake_operand value = keyword->of_site(site);
        candidates.next[candidates.chains++] = heads[(keyword->key(&value) + id) % count];
    }
    return candidates;
}

const struct wake_rule *wake_next_candidate(struct wake_candidates *candidates)
{
    const struct wake_rules *rules = candidates->rules;
    uint32_t *next = candidates->next;
    if (!candidates->links)
        return *next < wake_rules_count(rules) ? wake_rules_at(rules, (*next)++) : NULL;

    uint32_t first = END_OF_RULE_CHAIN;
    for (size_t key = 0; key < candidates->chains; key++)
        first = next[key] < first ? next[key] : first;
    if (first == END_OF_RULE_CHAIN)
        return NULL;
    /* Two keys may share a bucket, and so a chain. */
    for (size_t key = 0; key < candidates->chains; key++)
        if (next[key] == first)
            next[key] = candidates->links[first];
    return wake_rules_at(rules, first);
}
