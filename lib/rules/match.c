/* Which sites a rule selects, and what a list of rules makes of a site. */
#include "lib/rules/index.h"

bool wake_wildcard_match(const char *pattern, const char *text)
{
    /* Only the latest star ever needs to take more: whatever an earlier one could, it can too. */
    const char *after_star = NULL, *star_end = NULL;
    while (*text) {
        if (*pattern == '*') {
            after_star = ++pattern;
            star_end = text;
        } else if (*pattern == '?' || *pattern == *text) {
            pattern++;
            text++;
        } else if (after_star) {
            pattern = after_star;
            text = ++star_end;
        } else {
            return false;
        }
    }
    while (*pattern == '*')
        pattern++;
    return !*pattern;
}

/* The whole path, or its end from any slash on. Only a pattern with a slash may span folders. */
static bool file_pattern_matches(const char *pattern, const char *path)
{
    if (wake_wildcard_match(pattern, path))
        return true;
    if (!strchr(pattern, '/'))
        return wake_wildcard_match(pattern, wake_base_name(path));
    for (const char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/'))
        if (wake_wildcard_match(pattern, slash + (*pattern != '/')))
            return true;
    return false;
}

static bool format_pattern_matches(const char *pattern, const char *format)
{
    if (*pattern != '^')
        return strstr(format, pattern) != NULL;
    for (pattern++; *pattern && *pattern == *format; pattern++)
        format++;
    return !*pattern;
}

static bool selects_bit(uint32_t set, unsigned bit)
{
    return bit < 32 && (set >> bit & 1);
}

static bool selects_by_mask(uint32_t mask, const struct wake_site_info *site)
{
    return (site->class_bit && selects_bit(mask, site->class_bit)) ||
           (site->level == WAKE_LEVEL_ERROR && selects_bit(mask, 0));
}

static bool selects_by_numbers(const struct wake_selector *selector,
                               const struct wake_site_info *site)
{
    return site->line >= selector->first_line &&
           (!selector->last_line || site->line <= selector->last_line) &&
           (!selector->levels || selects_bit(selector->levels, site->level)) &&
           (!selector->details || selects_bit(selector->details, site->detail)) &&
           (!(selector->options & WAKE_OPTION_MASK) || selects_by_mask(selector->mask, site));
}

static bool selects_by_class(const char *strings, uint32_t name, const struct wake_site_info *site)
{
    if (!name)
        return !(site->traits & WAKE_TRAIT_KERNEL) || !*site->class_name;
    return *site->class_name && strcmp(strings + name, site->class_name) == 0;
}

bool wake_rule_applies(const struct wake_rules *rules, const struct wake_rule *rule,
                       const struct wake_site_info *site)
{
    const struct wake_selector *selector = &rule->selector;
    const char *strings = rules->strings.data;
    return site->kind != WAKE_KIND_REMOVED_ && selects_by_numbers(selector, site) &&
           (!selector->func || wake_wildcard_match(strings + selector->func, site->func)) &&
           (!selector->module || wake_wildcard_match(strings + selector->module, site->module)) &&
           selects_by_class(strings, selector->class_name, site) &&
           (!selector->file || file_pattern_matches(strings + selector->file, site->file)) &&
           (!selector->format || format_pattern_matches(strings + selector->format, site->format));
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
