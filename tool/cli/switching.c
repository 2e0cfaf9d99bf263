#include "tool/cli/switching.h"

#include <inttypes.h>
#include <stdlib.h>

#include "tool/explain/conditions.h"
#include "tool/explain/destination.h"
#include "tool/explain/no_match.h"
#include "tool/explain/suggestions.h"
#include "tool/sources/kernel/kernel.h"
#include "tool/sources/trace/trace.h"
#include "tool/targets/run_parts.h"

enum { IDLE_RULES_SHOWN_MAX = 3, IDLE_RULES_SOUGHT_MAX = 200 };

/* What the change will do to one target. */
struct plan {
    struct fix_context fix;
    size_t matched, changed;
    size_t printing, unreached, unloaded, out_of_reach; /* among the matched */
    bool is_touched; /* if only by the "and no others" of a short form */
};

void join_operands(struct wake_buffer *text, const struct arguments *arguments, size_t first)
{
    for (size_t i = first; i < arguments->count; i++) {
        wake_buffer_add_text(text, i > first ? " " : "");
        wake_buffer_add_text(text, arguments->operands[i]);
    }
}

static enum status check_target(struct target *target, const struct switching *switching)
{
    /* Unless the kernel was named, --pending is meant for the programs beside it. */
    if (target_is_kernel(target))
        return kernel_check_change(target, &switching->change,
                                   switching->pending && switching->typed);
    if (trace_is_kernels(target) && target_is_switchable(target))
        return kernel_check_flags(switching->change.batch) == STATUS_DONE
                   ? trace_check_kernel_change(target, switching->change.batch)
                   : STATUS_REFUSED;
    if (switching->dry_run || target_is_switchable(target))
        return STATUS_DONE;
    if (target->kind->change)
        return report(STATUS_NO_MATCH,
                      "%s (pid %" PRIu32 ") is no longer running, so it has nothing to switch; "
                      "put the rules in WAKELOG for its next start",
                      target->program.name, target->program.pid);
    return report(STATUS_REFUSED,
                  "%s is %s, not a running program; --dry-run shows what the rules would do",
                  target->path, target->kind->noun);
}

static void count_match(struct plan *plan, const struct site *site, unsigned flags)
{
    plan->matched++;
    plan->out_of_reach += site->private_switch;
    if (flags & WAKE_FLAG_PRINT) {
        plan->printing++;
        plan->unloaded += site->unloaded;
        plan->unreached += !site->reached;
    }
}

static void foresee(struct plan *plan, const struct switching *switching)
{
    struct target *target = plan->fix.target;
    const struct wake_rules *batch = switching->change.batch;
    bool resets = switching->change.batch->reset && target->kind->rules;
    WAKE_SCOPED_RULES at_start = {0};
    if (resets) {
        target->kind->rules(target, &at_start);
        wake_rules_reset(&at_start);
    }

    for (size_t i = 0; i < plan->fix.sites.count; i++) {
        const struct site *site = plan->fix.sites.sites[i];
        const struct wake_site_info *info = &site->info;
        struct wake_verdict before = {.flags = site->flags};
        if (resets)
            before = wake_rules_judge(&at_start, info,
                                      trace_is_kernels(target) ? site->start_flags
                                                               : wake_default_flags(info));
        struct wake_verdict after = wake_rules_judge(batch, info, before.flags);
        unsigned flags = after.flags & WAKE_FLAGS_ALL;
        if (site->cannot_record)
            flags &= ~(unsigned)WAKE_FLAG_RECORD;
        bool is_matched = wake_rules_match(batch, info);
        bool may_lose_condition =
            site->is_conditional && (resets ? !before.is_conditional : is_matched);
        if (is_matched)
            count_match(plan, site, flags);
        if (flags == site->flags && !after.is_conditional && !may_lose_condition)
            continue;
        plan->changed++;
        if (switching->dry_run && after.is_conditional)
            print_conditional_line(info, flags, batch);
        else if (switching->dry_run)
            print_list_line(info, flags);
    }

    plan->is_touched =
        plan->matched || (switching->change.batch->reset && !wake_rules_count(batch));
    for (size_t i = 0; i < wake_rules_count(batch) && !plan->is_touched; i++) {
        const struct wake_rule *rule = wake_rules_at(batch, i);
        plan->is_touched = (rule->selector.options & WAKE_OPTION_IMPLIED) &&
                           rule_applies_to_any(batch, rule, &plan->fix.sites);
    }
}

/* A slip in one rule of a batch would otherwise hide behind the matches of the rest. */
static void warn_of_idle_rules(const struct plan *plans, size_t count,
                               const struct wake_rules *batch)
{
    size_t shown = 0;
    for (size_t i = 0; i < wake_rules_count(batch) && i < IDLE_RULES_SOUGHT_MAX; i++) {
        const struct wake_rule *rule = wake_rules_at(batch, i);
        const struct wake_selector *wanted = &rule->selector;
        bool is_used = wanted->options & WAKE_OPTION_IMPLIED;
        for (size_t j = 0; j < count && !is_used; j++)
            is_used = rule_applies_to_any(batch, rule, &plans[j].fix.sites);
        if (is_used || shown++ >= IDLE_RULES_SHOWN_MAX)
            continue;
        struct suggestions suggestions;
        suggestions_find(&suggestions, batch, rule, &plans[0].fix.sites);
        report(STATUS_DONE, "note: no site matches '%.200s'", wake_rules_string(batch, rule->text));
        if (suggestions.is_misspelt)
            suggestions_print(stderr, &suggestions);
    }
}

static void tell_counts(const struct plan *plan, const struct switching *switching, bool named)
{
    const struct program *program = &plan->fix.target->program;
    char name[128] = "";
    if (named && program->pid)
        snprintf(name, sizeof name, "%s[%" PRIu32 "]: ", program->name, program->pid);
    else if (named)
        snprintf(name, sizeof name, "%s: ", program->name);

    const char *changed = switching->dry_run ? "would change" : "changed";
    bool is_pending =
        !plan->is_touched && !switching->dry_run && !target_is_kernel(plan->fix.target);
    if (switching->change.batch->reset && !wake_rules_count(switching->change.batch))
        say(plan->fix.out, "%sas at start: %zu site%s %s", name, plan->changed,
            plan->changed == 1 ? "" : "s", changed);
    else
        say(plan->fix.out, "%s%zu site%s matched, %zu %s%s", name, plan->matched,
            plan->matched == 1 ? "" : "s", plan->changed, changed,
            is_pending ? "; pending for code that loads later" : "");
}

/* Whatever would keep the user waiting for a line that does not come. */
static void tell_obstacles(const struct plan *plan)
{
    const struct fix_context *fix = &plan->fix;
    if (target_has_kernel_sites(fix->target) || fix->target->program.state != STATE_RUNNING)
        return;
    if (plan->out_of_reach)
        say(fix->out, "note: some of them cannot be switched from outside; see `wakelog why`");
    if (!plan->printing)
        return;
    if (plan->unloaded == plan->printing)
        say(fix->out, "note: not loaded now; this applies when the code is loaded again");
    else if (plan->unreached == plan->printing)
        say(fix->out, "note: not reached so far while on; a line prints when its code runs");

    struct destination destination;
    destination_find(&destination, &fix->target->program, WAKE_LEVEL_TRACE);
    if (destination.is_elsewhere)
        say(fix->out, "note: printed lines go to %s", destination.description);
}

static enum status refuse_unmatched(struct plan *plan, const struct switching *switching)
{
    if (!wake_rules_count(switching->change.batch))
        return report(STATUS_NO_MATCH, "no site matched: there is no rule in what was given");
    report(STATUS_NO_MATCH, "no site matched, so nothing was changed");
    plan->fix.out = stderr;
    explain_no_match(&plan->fix, switching->change.batch);
    return STATUS_NO_MATCH;
}

static bool share_run(const struct plan *a, const struct plan *b)
{
    return a->fix.target->program.run_id &&
           a->fix.target->program.run_id == b->fix.target->program.run_id;
}

static enum status carry_out(struct plan *plans, size_t count, const struct switching *switching)
{
    enum status worst = STATUS_DONE;
    if (!switching->pending && plans[0].matched)
        warn_of_idle_rules(plans, count, switching->change.batch);
    for (struct plan *plan = plans; plan < plans + count; plan++) {
        struct target *target = plan->fix.target;
        bool is_told = plan > plans && share_run(plan - 1, plan);
        enum status status = STATUS_DONE;
        if (!switching->dry_run)
            status = is_told ? target_change_part(target, &switching->change)
                             : target->kind->change(target, &switching->change);
        if (status != STATUS_DONE) {
            worst = status;
            continue;
        }
        if (is_told)
            continue;
        bool is_one_run = count == 1 || share_run(plans, plans + count - 1);
        tell_counts(plan, switching, !is_one_run || !switching->typed);
        if (switching->dry_run || !plan->matched)
            continue;
        tell_obstacles(plan);
        /* The change may have ended the life of the list. */
        if (plan->fix.sites.removed_count && target_sites(target, &plan->fix.sites) == STATUS_DONE)
            explain_partial_removal(&plan->fix, switching->change.batch);
    }
    return worst;
}

static enum status plan_and_switch(struct plan *plans, const struct targets *targets,
                                   const struct switching *switching)
{
    for (size_t i = 0; i < targets->count; i++) {
        enum status status = check_target(targets->items[i], switching);
        if (status == STATUS_DONE)
            status = fix_context_start(&plans[i].fix, switching->dry_run ? stderr : stdout,
                                       targets->items[i], switching->typed);
        if (status != STATUS_DONE)
            return status;
    }
    bool accepted = switching->pending;
    for (size_t i = 0; i < targets->count; i++) {
        bool is_listed = switching->dry_run && i && share_run(&plans[i - 1], &plans[i]);
        if (!is_listed)
            foresee(&plans[i], switching);
        accepted |= plans[i].is_touched;
    }
    return accepted ? carry_out(plans, targets->count, switching)
                    : refuse_unmatched(&plans[0], switching);
}

enum status switch_targets(const struct targets *targets, const struct switching *switching)
{
    if (!targets->count)
        return STATUS_NO_MATCH;
    struct plan *plans = must_allocate(targets->count, sizeof *plans);
    enum status status = plan_and_switch(plans, targets, switching);
    free(plans);
    if (status == STATUS_DONE && !switching->dry_run)
        status = targets_change_later_parts(targets, &switching->change);
    return targets_status(targets, status);
}
