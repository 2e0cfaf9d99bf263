/* Which sites a rule selects, and what a list of rules makes of a site. */
#include "lib/rules/condition.h"
#include "lib/rules/index.h"

/* Tests of numbers come before those of text. */
#define WAKE_AND_NUMBER(ID, name, given) \
    &&(WAKE_KEYWORD_IS_TEXT(ID) || !(given) || wake_##name##_selects(strings, s, site))
#define WAKE_AND_TEXT(ID, name, given) \
    &&(!WAKE_KEYWORD_IS_TEXT(ID) || !(given) || wake_##name##_selects(strings, s, site))

__attribute__((always_inline)) static inline bool
rule_selects(const char *strings, const struct wake_rule *rule, const struct wake_site_info *site)
{
    const struct wake_selector *s = &rule->selector;
    if (!(true WAKE_EACH_KEYWORD(WAKE_AND_NUMBER) WAKE_EACH_KEYWORD(WAKE_AND_TEXT)))
        return false;
    bool needs_class = (site->traits & WAKE_TRAIT_KERNEL) && *site->class_name;
    return site->kind != WAKE_KIND_REMOVED_ && (!needs_class || s->class_name) &&
           (!rule->conditions || wake_conditions_fit_site(strings + rule->conditions, site));
}

bool wake_rule_applies(const struct wake_rules *rules, const struct wake_rule *rule,
                       const struct wake_site_info *site)
{
    return rule_selects(rules->strings.data, rule, site);
}

bool wake_rules_visit(const struct wake_rules *rules, const struct wake_site_info *site,
                      bool (*visit)(void *context, const struct wake_rule *rule), void *context)
{
    struct wake_candidates candidates;
    wake_find_candidates(&candidates, rules, site);
    for (const struct wake_rule *rule; (rule = wake_next_candidate(&candidates));)
        if (rule_selects(rules->strings.data, rule, site) && wake_rule_is_in_force(rules, rule) &&
            visit(context, rule))
            return true;
    return false;
}

static bool counts_as_match(void *unused, const struct wake_rule *rule)
{
    (void)unused;
    return !(rule->selector.options & WAKE_OPTION_IMPLIED);
}

bool wake_rules_match(const struct wake_rules *rules, const struct wake_site_info *site)
{
    return wake_rules_visit(rules, site, counts_as_match, NULL);
}

struct call_under_test {
    const struct wake_rules *rules;
    const struct wake_entry *call;
};

static bool admits_call(void *context, const struct wake_rule *rule)
{
    const struct call_under_test *test = context;
    return counts_as_match(NULL, rule) && wake_rule_admits(test->rules, rule, test->call);
}

bool wake_rules_match_call(const struct wake_rules *rules, const struct wake_entry *call)
{
    return wake_rules_visit(rules, call->site, admits_call, &(struct call_under_test){rules, call});
}

static void add_to_verdict(struct wake_verdict *verdict, const struct wake_rule *rule)
{
    if (rule->deadline || rule->conditions)
        verdict->flags |= WAKE_FLAG_ASK;
    if (rule->conditions)
        verdict->is_conditional = true;
    else
        wake_verdict_apply(verdict, rule);
}

struct wake_verdict wake_rules_judge(const struct wake_rules *rules,
                                     const struct wake_site_info *site, unsigned flags)
{
    struct wake_verdict verdict = {.flags = flags & WAKE_FLAGS_ALL};
    struct wake_candidates candidates;
    wake_find_candidates(&candidates, rules, site);
    for (const struct wake_rule *rule; (rule = wake_next_candidate(&candidates));) {
        /* One more with conditions adds nothing, and testing it means parsing them. */
        if (!(rule->conditions && verdict.is_conditional) &&
            rule_selects(rules->strings.data, rule, site) && wake_rule_is_in_force(rules, rule))
            add_to_verdict(&verdict, rule);
    }
    if (verdict.limit && (verdict.flags & WAKE_FLAGS_ON))
        verdict.flags |= WAKE_FLAG_ASK;
    return verdict;
}
