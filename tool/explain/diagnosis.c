#include "tool/explain/diagnosis.h"

#include <stdlib.h>

#include "tool/base/tree.h"
#include "tool/explain/destination.h"
#include "tool/explain/guards.h"
#include "tool/explain/knowledge.h"

/* A block that was entered just before its guard closed may go on recording for this long. */
enum { GUARDED_BLOCK_NS = 100 * 1000 * 1000 };

struct examination {
    struct diagnosis *diagnosis;
    enum knowledge knowledge;
    unsigned printed_level;
};

void diagnosis_free(struct diagnosis *diagnosis)
{
    wake_rules_free(&diagnosis->rules);
    free(diagnosis->findings);
}

/* The last rule that had a say in any of `flags`. */
static const struct wake_rule *deciding_rule(const struct wake_rules *rules,
                                             const struct site *site, unsigned flags)
{
    for (size_t i = wake_rules_count(rules); i-- > 0;) {
        const struct wake_rule *rule = wake_rules_at(rules, i);
        if (!rule->conditions && ((rule->set | rule->clear) & flags) &&
            wake_rule_applies(rules, rule, &site->info))
            return rule;
    }
    return NULL;
}

/* The last rule that turned the site from having some of `flags` to having none. */
static const struct wake_rule *silencing_rule(const struct wake_rules *rules,
                                              const struct site *site, unsigned flags)
{
    const struct wake_rule *found = NULL;
    unsigned now = wake_default_flags(&site->info);
    for (size_t i = 0; i < wake_rules_count(rules); i++) {
        const struct wake_rule *rule = wake_rules_at(rules, i);
        if (rule->conditions || !wake_rule_applies(rules, rule, &site->info))
            continue;
        unsigned next = (now & ~(unsigned)rule->clear) | rule->set;
        if ((now & flags) && !(next & flags))
            found = rule;
        now = next;
    }
    /* The rule that switched it on may have been forgotten, leaving one that changes nothing. */
    return found ? found : deciding_rule(rules, site, flags);
}

/* The last rule with a condition that has a say in whether the site records or prints. */
static const struct wake_rule *conditional_rule(const struct wake_rules *rules,
                                                const struct site *site)
{
    unsigned undecided = site->is_conditional ? WAKE_FLAGS_ON : 0;
    for (size_t i = wake_rules_count(rules); undecided && i-- > 0;) {
        const struct wake_rule *rule = wake_rules_at(rules, i);
        unsigned named = rule->set | rule->clear;
        if (!(named & undecided) || !wake_rule_applies(rules, rule, &site->info))
            continue;
        if (rule->conditions)
            return rule;
        undecided &= ~named;
    }
    return NULL;
}

static enum cause find_cause(const struct examination *examination, const struct finding *finding)
{
    const struct site *site = finding->site;
    if (site->unloaded)
        return CAUSE_UNLOADED;
    if (site->private_switch)
        return CAUSE_PRIVATE_SWITCH;
    bool is_conditional = examination->knowledge == KNOWS_RULES
                              ? conditional_rule(&examination->diagnosis->rules, site) != NULL
                              : site->is_conditional;
    if (!finding->guard && is_conditional)
        return CAUSE_CONDITIONAL;
    if (!(site->flags & WAKE_FLAGS_ON) && !is_conditional)
        return CAUSE_OFF;
    if (finding->guard)
        return CAUSE_GUARDED;
    if (site->limit && site->held)
        return CAUSE_LIMITED;
    if (site->info.kind == WAKE_KIND_GUARD_)
        return CAUSE_OPEN_GUARD;
    if (site->flags & WAKE_FLAG_PRINT && site->info.level > examination->printed_level)
        return CAUSE_FILTERED;
    if (examination->knowledge >= KNOWS_RUN && !site->reached)
        return CAUSE_UNREACHED;
    return site->flags & WAKE_FLAG_PRINT ? CAUSE_PRINTS : CAUSE_NOT_PRINTED;
}

/* Whether it takes a rule to give the site this cause. */
static bool is_changed(const struct finding *finding)
{
    unsigned changed = finding->site->flags ^ wake_default_flags(&finding->site->info);
    if (finding->cause == CAUSE_OFF)
        return changed & WAKE_FLAGS_ON;
    if (finding->cause == CAUSE_NOT_PRINTED || finding->cause == CAUSE_PRINTS)
        return changed & WAKE_FLAG_PRINT;
    return finding->cause == CAUSE_CONDITIONAL || finding->cause == CAUSE_LIMITED;
}

static struct finding examine(const struct examination *examination, const struct site *site,
                              struct guard_guess guess)
{
    const struct wake_rules *rules = &examination->diagnosis->rules;
    struct finding finding = {.site = site, .guard = guess.before};
    finding.cause = find_cause(examination, &finding);
    if (finding.cause == CAUSE_OFF)
        finding.rule = silencing_rule(rules, site, WAKE_FLAGS_ON);
    else if (finding.cause == CAUSE_CONDITIONAL)
        finding.rule = conditional_rule(rules, site);
    else if (finding.cause == CAUSE_NOT_PRINTED)
        finding.rule = silencing_rule(rules, site, WAKE_FLAG_PRINT);
    else if (finding.cause == CAUSE_LIMITED)
        finding.rule = deciding_rule(rules, site, WAKE_FLAGS_ON);
    else if (finding.cause == CAUSE_PRINTS)
        finding.rule = deciding_rule(rules, site, WAKE_FLAG_PRINT);
    if (finding.cause == CAUSE_UNREACHED)
        finding.guard = guess.in_caller;
    else if (finding.cause != CAUSE_GUARDED && finding.cause != CAUSE_OFF)
        finding.guard = NULL;
    finding.has_unknown_rule = examination->knowledge == KNOWS_RUN && is_changed(&finding);
    return finding;
}

static int by_site(const void *left, const void *right)
{
    const struct finding *a = left, *b = right;
    return compare_numbers((uintptr_t)a->site, (uintptr_t)b->site);
}

static bool was_told_to_print(const struct finding *finding)
{
    return finding->cause == CAUSE_PRINTS && finding->rule &&
           finding->rule->origin > WAKE_ORIGIN_WAKELOG;
}

/* Its guard was on once, so it may have run inside the guard's block or after it. */
static bool ran_near_guard(const struct finding *finding)
{
    return finding->cause == CAUSE_GUARDED && finding->site->reached;
}

/* Finds when each rule was first given, as far as the trace's notices reach back. */
static void date_rules(const struct wake_rules *rules, const struct event *notice,
                       uint64_t *given_ns)
{
    for (size_t i = 0; i < wake_rules_count(rules); i++)
        if (!given_ns[i] &&
            strstr(notice->text, wake_rules_string(rules, wake_rules_at(rules, i)->text)))
            given_ns[i] = notice->entry.ns;
}

/*
 * A site that has recorded since the last change of rules is not behind a guard that is off. One
 * whose last record is older than its rule has had no chance to print.
 */
static void consult_records(const struct examination *examination, struct target *target)
{
    struct diagnosis *diagnosis = examination->diagnosis;
    const struct wake_rules *rules = &diagnosis->rules;
    if (!target->kind->start || target->kind->start(target, &(struct reading){0}) != STATUS_DONE)
        return;
    uint64_t *given_ns = must_allocate(wake_rules_count(rules), sizeof *given_ns);
    uint64_t changed_ns = 0;
    qsort(diagnosis->findings, diagnosis->count, sizeof(struct finding), by_site);
    for (struct event event; target->kind->next(target, &event) == NEXT_EVENT;) {
        struct finding key = {.site = event.site}, *finding = NULL;
        if (event.kind == EVENT_CONTROL) {
            date_rules(rules, &event, given_ns);
            changed_ns = event.entry.ns;
        } else if (event_is_record(&event)) {
            finding = bsearch(&key, diagnosis->findings, diagnosis->count, sizeof key, by_site);
        }
        if (finding)
            finding->last_record_ns = event.entry.ns;
    }
    for (size_t i = 0; i < diagnosis->count; i++) {
        struct finding *finding = &diagnosis->findings[i];
        if (ran_near_guard(finding) && changed_ns &&
            finding->last_record_ns > changed_ns + GUARDED_BLOCK_NS) {
            size_t order = finding->order;
            *finding = examine(examination, finding->site, (struct guard_guess){0});
            finding->order = order;
        }
        if (was_told_to_print(finding) && finding->last_record_ns &&
            finding->last_record_ns < given_ns[finding->rule - wake_rules_at(rules, 0)])
            finding->cause = CAUSE_UNREACHED_SINCE;
    }
    free(given_ns);
}

static int compare_answers(const struct finding *a, const struct finding *b)
{
    if (a->cause != b->cause)
        return compare_numbers(a->cause, b->cause);
    if (a->has_unknown_rule != b->has_unknown_rule)
        return compare_numbers(a->has_unknown_rule, b->has_unknown_rule);
    if (a->rule != b->rule)
        return compare_numbers((uintptr_t)a->rule, (uintptr_t)b->rule);
    return compare_numbers((uintptr_t)a->guard, (uintptr_t)b->guard);
}

bool findings_agree(const struct finding *a, const struct finding *b)
{
    return compare_answers(a, b) == 0;
}

static int by_answer(const void *left, const void *right)
{
    const struct finding *a = left, *b = right;
    int order = compare_answers(a, b);
    return order ? order : compare_numbers(a->order, b->order);
}

void diagnose(struct diagnosis *diagnosis, struct target *target, const struct site_list *sites,
              const struct wake_rules *selector)
{
    struct examination examination = {.diagnosis = diagnosis,
                                      .knowledge = target_knowledge(target),
                                      .printed_level = destination_level(&target->program)};
    if (target->kind->rules)
        target->kind->rules(target, &diagnosis->rules);

    struct guard_walk walk = {.list = sites};
    bool needs_records = false;
    for (size_t i = 0; i < sites->count; i++) {
        struct guard_guess guess = guard_walk_step(&walk, i);
        if (!wake_rules_match(selector, &sites->sites[i]->info))
            continue;
        struct finding finding = examine(&examination, sites->sites[i], guess);
        finding.order = i;
        needs_records |= was_told_to_print(&finding) || ran_near_guard(&finding);
        diagnosis->findings = must_grow(diagnosis->findings, &diagnosis->capacity,
                                        diagnosis->count + 1, sizeof finding);
        diagnosis->findings[diagnosis->count++] = finding;
    }
    if (!diagnosis->count)
        return;

    if (needs_records)
        consult_records(&examination, target);
    for (size_t i = 0; i < diagnosis->count; i++)
        if (diagnosis->findings[i].cause == CAUSE_PRINTS)
            diagnosis->findings[i].rule = NULL;
    qsort(diagnosis->findings, diagnosis->count, sizeof(struct finding), by_answer);
}
