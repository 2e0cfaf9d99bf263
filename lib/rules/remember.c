/* What a list remembers and forgets. Forgetting never changes the verdict on any site. */
#include <errno.h>

#include "lib/base/hash.h"
#include "lib/rules/index.h"
#include "lib/rules/list.h"

/*
 * A rule is compared with each later one of the same selector, and with this many from the end of
 * each batch whatever theirs. Comparing every pair would take minutes on a large file of rules.
 */
enum { NEWEST_RULES_COMPARED = 64 };

static bool rule_is_from_start(const struct wake_rule *rule)
{
    return rule->origin <= WAKE_ORIGIN_WAKELOG;
}

/* True only if `wide` selects every site that `narrow` could ever select. */
static bool selector_covers(const struct wake_rules *rules, const struct wake_selector *wide,
                            const struct wake_selector *narrow)
{
    for (unsigned left = wake_selector_keywords(wide); left; left &= left - 1) {
        const struct wake_keyword *keyword = wake_keywords[__builtin_ctz(left)];
        struct wake_operand wider = wake_selector_get(rules, wide, keyword);
        struct wake_operand narrower = wake_selector_get(rules, narrow, keyword);
        if (!keyword->covers(&wider, &narrower))
            return false;
    }
    return true;
}

/* Takes from `rule` whatever `later` decides in its place, for as long as `rule` lasts. */
static void yield_to_rule(const struct wake_rules *rules, struct wake_rule *rule,
                          const struct wake_rule *later)
{
    bool outlasts = !later->deadline || (rule->deadline && rule->deadline <= later->deadline);
    bool holds_too = !later->conditions || strcmp(wake_rules_string(rules, later->conditions),
                                                  wake_rules_string(rules, rule->conditions)) == 0;
    if (!outlasts || !holds_too || !selector_covers(rules, &later->selector, &rule->selector))
        return;
    uint8_t kept = (uint8_t) ~(later->set | later->clear);
    rule->set &= kept;
    rule->clear &= kept;
    if (wake_rule_decides_limit(later))
        rule->limit = rule->period_ms = 0;
}

static uint64_t hash_of_selection(const struct wake_rules *rules, const struct wake_rule *rule)
{
    const struct wake_selector *selector = &rule->selector;
    uint64_t hash = wake_hash_text(0, wake_rules_string(rules, rule->conditions));
    for (size_t id = 0; id < WAKE_KEYWORDS; id++) {
        struct wake_operand value = wake_selector_get(rules, selector, wake_keywords[id]);
        hash = wake_keywords[id]->field == WAKE_OPERAND_STRING
                   ? wake_hash_text(hash, value.text)
                   : wake_hash_word(hash, (uint64_t)value.number << 32 | value.last);
    }
    return hash;
}

static bool rule_has_effect(const struct wake_rule *rule, uint64_t unused)
{
    (void)unused;
    return rule_is_from_start(rule) || rule->set || rule->clear || rule->limit;
}

/* `heads` and `links` chain the later rules by selector. Each holds an index plus one, or 0. */
static void strip_overridden_rules(struct wake_rules *rules, size_t added, uint32_t *heads,
                                   uint32_t *links)
{
    size_t count = wake_rules_count(rules);
    size_t newest = added < NEWEST_RULES_COMPARED ? added : NEWEST_RULES_COMPARED;
    for (size_t i = count; i-- > 0;) {
        struct wake_rule *rule = wake_rules_at(rules, i);
        if (rule_is_from_start(rule))
            continue;
        uint32_t *head = &heads[hash_of_selection(rules, rule) % count];
        for (uint32_t later = *head; later; later = links[later - 1])
            yield_to_rule(rules, rule, wake_rules_at(rules, later - 1));
        for (size_t later = count - 1; later > i && count - later <= newest; later--)
            yield_to_rule(rules, rule, wake_rules_at(rules, later));
        if (rule_has_effect(rule, 0)) {
            links[i] = *head;
            *head = (uint32_t)i + 1;
        }
    }
}

/* Returns how many it dropped. */
static size_t keep_rules(struct wake_rules *rules,
                         bool (*keep)(const struct wake_rule *rule, uint64_t now), uint64_t now)
{
    size_t count = wake_rules_count(rules), kept = 0;
    for (size_t i = 0; i < count; i++)
        if (keep(wake_rules_at(rules, i), now))
            *wake_rules_at(rules, kept++) = *wake_rules_at(rules, i);
    rules->rules.length = kept * sizeof(struct wake_rule);
    if (kept < count)
        wake_rules_reindex(rules);
    return count - kept;
}

static void drop_unused_rule_strings(struct wake_rules *rules)
{
    struct wake_rules packed = {0};
    wake_rules_append(&packed, rules);
    if (!packed.rules.failed && !packed.strings.failed) {
        struct wake_rules loose = *rules;
        packed.expired = rules->expired;
        *rules = packed;
        packed = loose;
        wake_rules_reindex(rules);
    }
    wake_rules_free(&packed);
}

int wake_rules_remember(struct wake_rules *rules, const struct wake_rules *batch)
{
    const struct wake_rules before = *rules;
    size_t count = wake_rules_count(rules) + wake_rules_count(batch);
    uint32_t room[64];
    WAKE_SCOPED_BUFFER chains = WAKE_BUFFER_IN(room);
    uint32_t *heads = wake_buffer_add_zeros(&chains, 2 * count * sizeof *heads);
    if (!heads)
        return -ENOMEM;
    wake_rules_append(rules, batch);
    if (!wake_rules_commit(rules, &before))
        return -ENOMEM;

    strip_overridden_rules(rules, wake_rules_count(batch), heads, heads + count);
    if (keep_rules(rules, rule_has_effect, 0))
        drop_unused_rule_strings(rules);
    return 0;
}

static bool rule_survives_reset(const struct wake_rule *rule, uint64_t unused)
{
    (void)unused;
    return rule_is_from_start(rule);
}

void wake_rules_reset(struct wake_rules *rules)
{
    keep_rules(rules, rule_survives_reset, 0);
}

static bool rule_outlasts(const struct wake_rule *rule, uint64_t now)
{
    return !rule->deadline || rule->deadline > now;
}

size_t wake_rules_expire(struct wake_rules *rules, uint64_t now)
{
    return keep_rules(rules, rule_outlasts, now);
}
