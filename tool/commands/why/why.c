#include <inttypes.h>

#include "tool/cli/selector.h"
#include "tool/cli/switching.h"
#include "tool/explain/answers.h"
#include "tool/explain/knowledge.h"
#include "tool/explain/no_match.h"
#include "tool/explain/untraced.h"
#include "tool/sources/kernel/kernel.h"

static void introduce(const struct target *target, bool is_one_of_several)
{
    const struct program *program = &target->program;
    bool has_ended = program->state == STATE_EXITED || program->state == STATE_DIED;
    if (has_ended && !program->pid)
        say(stdout, "This is how the %s's trace ended.", program->name);
    else if (has_ended)
        say(stdout, "%s[%" PRIu32 "] is no longer running. This is how it ended.", program->name,
            program->pid);
    else if (is_one_of_several)
        say(stdout, "%s[%" PRIu32 "]", program->name, program->pid);
}

static enum status explain(struct target *target, const char *typed,
                           const struct wake_rules *selector, const char *selector_text)
{
    if (target_is_kernel(target) && kernel_why_unreadable(stdout))
        return STATUS_NO_MATCH;
    struct fix_context fix;
    enum status status = fix_context_start(&fix, stdout, target, typed);
    if (status != STATUS_DONE)
        return status;

    if (tell_unknown_levels(&fix, selector))
        return STATUS_NO_MATCH;
    SCOPED_DIAGNOSIS diagnosis = {0};
    diagnose(&diagnosis, target, &fix.sites, selector);
    introduce(target, !typed);
    if (!diagnosis.count) {
        explain_no_match(&fix, selector);
        return STATUS_NO_MATCH;
    }
    print_answers(&fix, &diagnosis, selector, selector_text);
    /* Reading the records may have ended the life of the list. */
    status = target_sites(target, &fix.sites);
    explain_partial_removal(&fix, selector);
    return status;
}

static int run(const struct arguments *arguments)
{
    const char *word = arguments->operands[0];
    WAKE_SCOPED_BUFFER text = {0};
    WAKE_SCOPED_RULES selector = {0};
    SCOPED_TARGETS targets = {0};
    join_operands(&text, arguments, 1);
    enum status status = selector_parse(wake_buffer_text(&text), &selector);
    if (status != STATUS_DONE)
        return (int)status;
    status = targets_add(&targets, word);
    targets_drop_ended_parts(&targets);
    /* A name that no trace has may have led to the file of a program that is running. */
    bool is_traced = targets.count && targets.items[0]->program.pid;
    if (status <= STATUS_NO_MATCH && !is_traced && explain_untraced_process(word, &selector))
        return STATUS_NO_MATCH;
    if (status != STATUS_DONE)
        return (int)status;

    status = STATUS_NO_MATCH;
    for (size_t i = 0; i < targets.count && status <= STATUS_NO_MATCH; i++) {
        if (i > 0 && targets.items[i]->is_side_trace)
            continue;
        if (i > 0)
            putchar('\n');
        enum status answered = explain(
            targets.items[i], targets_run_length(&targets, 0) == targets.count ? word : NULL,
            &selector, wake_buffer_text(&text));
        status = answered == STATUS_NO_MATCH ? status : answered;
    }
    return (int)targets_status(&targets, status);
}

const struct command why_command = {
    .name = "why",
    .operands = "TARGET SELECTOR",
    .summary = "say why sites are silent, and what would change it",
    .details = "A SELECTOR is a rule without its flags; 'wakelog set --help' lists its words.\n"
               "Sites that are silent for the same reason share one answer, which ends with the\n"
               "command or the build flag that changes it. The reasons are:\n"
               "\n"
               "  removed by the build    WAKE_MAX_LEVEL or WAKE_DISABLE left the site out\n"
               "  no such site            with the nearest names and lines\n"
               "  not loaded              its library is yet to load, or was unloaded\n"
               "  behind a guard          an earlier WAKE_ENABLED in its function is off\n"
               "  under a condition       an 'if' decides for each call\n"
               "  off                     by default, or by the rule that is quoted\n"
               "  held back by a limit    with the number of calls\n"
               "  on, but not reached     its code has not run while it was on\n"
               "  recorded, not printed   it has the flag r and lacks p\n"
               "  no output takes it      a level in WAKELOG_OUTPUT filters the lines out\n"
               "  printed somewhere else  to a file, syslog, the journal, a sink or /dev/null\n"
               "  traced elsewhere        the program runs with another WAKELOG_DIR\n"
               "  no trace                the program is passive or set-id, or WAKELOG_SIZE is 0\n"
               "\n"
               "An executable, an archive or a saved list says what it cannot tell.\n"
               "For a process without a trace it looks at the executable and its libraries.\n"
               "The exit status is 1 if no site matched.\n"
               "\n"
               "Examples:\n"
               "  wakelog why app 'file port.c line 358'\n"
               "  wakelog why kernel 'module ib_core'\n",
    .min_operands = 2,
    .max_operands = SIZE_MAX,
    .takes_rules = true,
    .run = run,
};
