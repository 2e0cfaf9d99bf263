/* Which sites a rule selects, and what a list of rules makes of a site. */
#include "lib/rules/index.h"

bool wake_rule_applies(const struct wake_rules *rules, const struct wake_rule *rule,
                       const struct wake_site_info *site)
{
    bool needs_class = (site->traits & WAKE_TRAIT_KERNEL) && *site->class_name;
    if (site->kind == WAKE_KIND_REMOVED_ || (needs_class && !rule->selector.class_name))
        return false;
    /* From the end, so that cheap tests of bits come before the file's pattern. */
    for (unsigned left = wake_selector_keywords(&rule->selector); left;) {
        unsigned id = 31U - (unsigned)__builtin_clz(left);
        struct wake_operand value = wake_selector_get(rules, &rule->selector, wake_keywords[id]);
        if (!wake_keywords[id]->matches(&value, site))
            return false;
        left -= 1U << id;
    }
    return true;
}

bool wake_rules_match(const struct wake_rules *rules, const struct wake_site_info *site)
{
    struct wake_candidates candidates = wake_candidates_of(rules, site);
    for (const struct wake_rule *rule; (rule = wake_next_candidate(&candidates));) {
        if (!(rule->selector.options & WAKE_OPTION_IMPLIED) && wake_rule_applies(rules, rule, site))
            return true;
    }
    return false;
}

struct wake_verdict wake_rules_judge(const struct wake_rules *rules,
                                     const struct wake_site_info *site, unsigned flags)
{
    struct wake_verdict verdict = {.flags = flags & WAKE_FLAGS_ALL};
    struct wake_candidates candidates = wake_candidates_of(rules, site);
    for (const struct wake_rule *rule; (rule = wake_next_candidate(&candidates));) {
        if (!wake_rule_applies(rules, rule, site))
            continue;
        verdict.flags = (verdict.flags & ~(unsigned)rule->clear) | rule->set;
        if (rule->deadline)
            verdict.flags |= WAKE_FLAG_ASK;
        if (wake_rule_decides_limit(rule)) {
            verdict.limit = rule->limit;
            verdict.period_ms = rule->period_ms;
        }
    }
    if (verdict.limit && (verdict.flags & WAKE_FLAGS_ON))
        verdict.flags |= WAKE_FLAG_ASK;
    return verdict;
}
