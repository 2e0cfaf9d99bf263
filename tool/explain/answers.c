#include "tool/explain/answers.h"

#include <inttypes.h>

#include "tool/explain/conditions.h"
#include "tool/explain/destination.h"
#include "tool/explain/knowledge.h"
#include "tool/sources/kernel/kernel.h"
#include "tool/sources/trace/trace.h"

enum { SITES_SHOWN_MAX = 5, SITES_NAMED_MAX = 3, ANSWERS_MAX = 20 };

/* Sites that are silent for the same reason. */
struct answer {
    const struct fix_context *fix;
    const struct diagnosis *diagnosis;
    const struct wake_rules *selector;
    const char *selector_text;
    const struct finding *first;
    size_t count;
    FILE *out;
    char rule[512]; /* the rule that is to blame and where it came from, or "" */
};

static void describe_rule(struct answer *answer)
{
    static const char *const origins[] = {
        [WAKE_ORIGIN_MTL_LOG] = "MTL_LOG",
        [WAKE_ORIGIN_WAKELOG] = "WAKELOG",
        [WAKE_ORIGIN_PROGRAM] = "wake_control",
        [WAKE_ORIGIN_COMMAND] = "the wakelog command",
    };
    const struct wake_rule *rule = answer->first->rule;
    if (rule)
        snprintf(answer->rule, sizeof answer->rule, "the rule '%.400s' from %s%s",
                 wake_rules_string(&answer->diagnosis->rules, rule->text), origins[rule->origin],
                 rule->deadline ? ", until its time is up" : "");
    else if (answer->first->has_unknown_rule)
        snprintf(answer->rule, sizeof answer->rule, "a rule");
}

static void list_sites(const struct answer *answer)
{
    for (size_t i = 0; i < answer->count && i < SITES_SHOWN_MAX; i++)
        print_site(answer->out, "  ", &answer->first[i].site->info, answer->first[i].site->flags);
    if (answer->count > SITES_SHOWN_MAX)
        say(answer->out, "  and %zu more", answer->count - SITES_SHOWN_MAX);
    tell_blind_spot(answer->fix, answer->first->has_unknown_rule);
}

static bool all_have_print(const struct answer *answer)
{
    for (size_t i = 0; i < answer->count; i++)
        if (!(answer->first[i].site->flags & WAKE_FLAG_PRINT))
            return false;
    return true;
}

/* A few sites among many are named one by one, so that the rest stay as they are. */
static void add_rules_for_sites(struct wake_buffer *rules, const struct answer *answer,
                                const char *flags)
{
    if (answer->count == answer->diagnosis->count || answer->count > SITES_NAMED_MAX) {
        add_selection(rules, answer->selector, flags);
        return;
    }
    for (size_t i = 0; i < answer->count; i++) {
        wake_buffer_add_text(rules, rules->length ? "; " : "");
        add_site_selector(rules, &answer->first[i].site->info);
        wake_buffer_add_text(rules, flags);
    }
}

/* Switches the sites to print, and opens their guard if they have one. */
static void suggest_printing(const struct answer *answer, const char *lead)
{
    WAKE_SCOPED_BUFFER rules = {0};
    if (answer->first->guard) {
        add_site_selector(&rules, &answer->first->guard->info);
        wake_buffer_add_text(&rules, target_has_kernel_sites(answer->fix->target) ? "+p" : "+r");
    }
    if (!answer->first->guard || !all_have_print(answer))
        add_rules_for_sites(&rules, answer, "+p");
    say(answer->out, "  %s", lead);
    suggest_rules(answer->fix, "", &rules);
}

static void suggest_watching(const struct answer *answer, const char *lead)
{
    WAKE_SCOPED_BUFFER words = {0};
    const struct fix_context *fix = answer->fix;
    if (!fix->target->kind->start) {
        suggest_printing(answer, "To make sure of it:");
        return;
    }
    add_shell_word(&words, fix_context_word(fix));
    wake_buffer_add_text(&words, " --match ");
    add_shell_word(&words, answer->selector_text);
    say(answer->out, "  %s", lead);
    say(answer->out, "    wakelog show %s%s", target_is_switchable(fix->target) ? "-f " : "",
        wake_buffer_text(&words));
}

static void answer_unloaded(const struct answer *answer)
{
    say(answer->out, "Not loaded: %s was unloaded, so its sites cannot run until it is back.",
        answer->first->site->object);
    list_sites(answer);
    if (all_have_print(answer))
        suggest_watching(answer, "The rules apply again at its next load. To wait for that:");
    else
        suggest_printing(answer, "To print from its next load on:");
}

static void answer_private_switch(const struct answer *answer)
{
    WAKE_SCOPED_BUFFER rules = {0};
    say(answer->out,
        "Cannot be switched from outside: the program could not share the switches of %s.",
        answer->first->site->object);
    list_sites(answer);
    say(answer->out,
        "  A linker script that splits the wake_* sections does that. Give the rule at start:");
    add_rules_for_sites(&rules, answer, "+p");
    suggest_restart(answer->out, answer->fix->target->program.executable, "", &rules);
}

static void answer_guarded(const struct answer *answer)
{
    const struct wake_site_info *guard = &answer->first->guard->info;
    say(answer->out,
        "Behind a guard, it seems: the WAKE_ENABLED at %s:%" PRIu32
        " comes earlier in %s, and is off.",
        guard->file, guard->line, guard->func);
    list_sites(answer);
    suggest_printing(answer, "On, but not reached that way. To open the guard and print:");
}

static void suggest_recording_in_kernel(const struct answer *answer)
{
    WAKE_SCOPED_BUFFER rules = {0};
    if (target_is_kernel(answer->fix->target)) {
        say(answer->out, "  It cannot be recorded instead: %s.", kernel_why_no_module());
    } else if (answer->first->site->cannot_record) {
        say(answer->out, "  It cannot be recorded instead: %s.",
            site_obstacle_text(answer->first->site));
    } else if (trace_is_kernels(answer->fix->target)) {
        add_rules_for_sites(&rules, answer, "+r");
        say(answer->out, "  To record instead, with nothing in the kernel's log:");
        suggest_rules(answer->fix, "", &rules);
    }
}

static void answer_off(const struct answer *answer)
{
    if (*answer->rule)
        say(answer->out, "Off, by %s.", answer->rule);
    else if (target_has_kernel_sites(answer->fix->target))
        say(answer->out, "Off: a kernel's debug sites stay so until a rule says otherwise.");
    else if (target_knowledge(answer->fix->target) != KNOWS_FLAGS)
        say(answer->out, "Off by default: trace sites and costly ones start off, and no rule "
                         "says otherwise.");
    else
        say(answer->out, "Off.");
    list_sites(answer);
    const struct site *guard = answer->first->guard;
    if (guard)
        say(answer->out,
            "  It may also be behind the WAKE_ENABLED guard at %s:%" PRIu32 ", which is off.",
            guard->info.file, guard->info.line);
    suggest_printing(answer, "To switch on:");
    suggest_recording_in_kernel(answer);
}

static void answer_conditional(const struct answer *answer)
{
    WAKE_SCOPED_BUFFER lines = {0};
    say(answer->out, "Under a condition, by %s.", answer->rule);
    list_sites(answer);
    add_site_conditions(&lines, &answer->diagnosis->rules, &answer->first->site->info);
    say(answer->out, "  Those are the flags of a call that meets no condition.%s",
        lines.length ? " For other calls:" : "");
    char *rest = *wake_buffer_text(&lines) ? lines.data : NULL;
    for (const char *one; (one = strsep(&rest, "\n")) && *one;)
        say(answer->out, "    %s", one);
    if (answer->first->site->held)
        say(answer->out, "  A limit has held back %" PRIu64 " calls.", answer->first->site->held);
    suggest_printing(answer,
                     "A call that lacks the tag or argument fails the test. To print anyway:");
}

static void answer_limited(const struct answer *answer)
{
    const struct site *site = answer->first->site;
    uint64_t held = 0;
    for (size_t i = 0; i < answer->count; i++)
        held += answer->first[i].site->held;
    say(answer->out,
        "Held back by a limit of %" PRIu32 "/%.10gs%s%s; calls held back so far: %" PRIu64 ".",
        site->limit, site->period_ms / 1000.0, *answer->rule ? " on " : "", answer->rule, held);
    list_sites(answer);
    if (!target_has_kernel_sites(answer->fix->target) || all_have_print(answer)) {
        suggest_printing(answer, "The same rule without --limit lifts it:");
        return;
    }
    WAKE_SCOPED_BUFFER rules = {0};
    add_rules_for_sites(&rules, answer, "+r"); /* "+p" would flood the kernel's log */
    say(answer->out, "  The same rule without --limit lifts it:");
    suggest_rules(answer->fix, "", &rules);
}

static void answer_unreached(const struct answer *answer)
{
    const struct site *guard = answer->first->guard;
    say(answer->out, "On, but not reached: this code has not run while it was on.");
    list_sites(answer);
    if (guard) {
        say(answer->out, "  A caller may test the WAKE_ENABLED at %s:%" PRIu32 ", which is off.",
            guard->info.file, guard->info.line);
        suggest_printing(answer, "To rule that out:");
    } else if (all_have_print(answer)) {
        suggest_watching(answer,
                         "No switch is missing. Make the program take this path, and watch:");
    } else {
        suggest_printing(answer, "To have a line as soon as it runs:");
    }
}

static void answer_not_printed(const struct answer *answer)
{
    bool is_known = target_knowledge(answer->fix->target) != KNOWS_FLAGS;
    const char *cause = *answer->rule ? answer->rule : "default";
    say(answer->out, "Recorded, but not printed: the flag r is set and p is not%s%s.",
        is_known ? ", by " : "", is_known ? cause : "");
    list_sites(answer);
    suggest_printing(answer, "`wakelog show` reads the records. To print as well:");
}

static void answer_unreached_since(const struct answer *answer)
{
    say(answer->out, "On, but not reached since %s: it last ran before that.", answer->rule);
    list_sites(answer);
    suggest_watching(answer, "No switch is missing. Make the program take this path, and watch:");
}

static void answer_open_guard(const struct answer *answer)
{
    say(answer->out, "An open guard: WAKE_ENABLED is true here, and has no line of its own.");
    list_sites(answer);
    WAKE_SCOPED_BUFFER rules = {0};
    add_site_keyword(&rules, &wake_keyword_func, &answer->first->site->info);
    wake_buffer_add_text(&rules, "+p");
    say(answer->out, "  To print the sites around it:");
    suggest_rules(answer->fix, "", &rules);
}

static void answer_kernel_prints(const struct answer *answer)
{
    say(answer->out, "On: it prints to the kernel's log whenever it is reached.");
    list_sites(answer);
    if (target_is_switchable(answer->fix->target)) {
        kernel_why_printed(answer->out, answer->first->site);
        return;
    }
    say(answer->out, "  On the machine that this file came from:");
    say(answer->out, "    wakelog show -f kernel");
}

static unsigned least_severe_level(const struct answer *answer)
{
    unsigned level = WAKE_LEVEL_ERROR;
    for (size_t i = 0; i < answer->count; i++)
        if (answer->first[i].site->info.level > level)
            level = answer->first[i].site->info.level;
    return level;
}

static void answer_filtered(const struct answer *answer)
{
    struct destination destination;
    unsigned level = least_severe_level(answer);
    destination_find(&destination, &answer->fix->target->program, level);
    say(answer->out, "Switched to print, but no output takes the level %s. Lines go to %s.",
        wake_level_name(level), destination.description);
    list_sites(answer);
    say(answer->out,
        "  WAKELOG_OUTPUT or wake_set_output chose those levels; WAKELOG_OUTPUT=stderr@%s would "
        "take it.",
        wake_level_name(level));
    suggest_watching(answer, "To see them here:");
}

static void answer_prints(const struct answer *answer)
{
    const struct program *program = &answer->fix->target->program;
    if (target_has_kernel_sites(answer->fix->target)) {
        answer_kernel_prints(answer);
        return;
    }
    struct destination destination = {.description = "the program's outputs"};
    if (target_knowledge(answer->fix->target) != KNOWS_FLAGS)
        destination_find(&destination, program, least_severe_level(answer));
    say(answer->out, "%s: the lines go to %s.",
        destination.is_elsewhere ? "Printed somewhere else" : "Printed", destination.description);
    list_sites(answer);
    if (destination.is_configured)
        say(answer->out,
            "  WAKELOG_OUTPUT, wake_set_output or a file:PATH in its rules chose that; "
            "WAKELOG_OUTPUT=stderr is the default.");
    suggest_watching(answer, "To see them here:");
}

static void print_answer(struct answer *answer)
{
    static void (*const answers[])(const struct answer *) = {
        [CAUSE_UNLOADED] = answer_unloaded,       [CAUSE_PRIVATE_SWITCH] = answer_private_switch,
        [CAUSE_GUARDED] = answer_guarded,         [CAUSE_OFF] = answer_off,
        [CAUSE_LIMITED] = answer_limited,         [CAUSE_UNREACHED] = answer_unreached,
        [CAUSE_NOT_PRINTED] = answer_not_printed, [CAUSE_UNREACHED_SINCE] = answer_unreached_since,
        [CAUSE_OPEN_GUARD] = answer_open_guard,   [CAUSE_PRINTS] = answer_prints,
        [CAUSE_FILTERED] = answer_filtered,       [CAUSE_CONDITIONAL] = answer_conditional,
    };
    describe_rule(answer);
    answers[answer->first->cause](answer);
}

void print_answers(const struct fix_context *fix, const struct diagnosis *diagnosis,
                   const struct wake_rules *selector, const char *selector_text)
{
    size_t done = 0;
    for (size_t given = 0; done < diagnosis->count && given < ANSWERS_MAX; given++) {
        struct answer answer = {
            .fix = fix,
            .diagnosis = diagnosis,
            .selector = selector,
            .selector_text = selector_text,
            .first = &diagnosis->findings[done],
            .out = fix->out,
        };
        for (; done < diagnosis->count && findings_agree(answer.first, &diagnosis->findings[done]);
             done++)
            answer.count++;
        if (given)
            fputc('\n', fix->out);
        print_answer(&answer);
    }
    if (done < diagnosis->count)
        fprintf(fix->out, "\n%zu more sites have other reasons; narrow the selector.\n",
                diagnosis->count - done);
}
