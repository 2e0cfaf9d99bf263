#include "tool/sources/kernel/change.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "tool/sources/kernel/control_path.h"
#include "tool/sources/kernel/kernel.h"
#include "tool/sources/kernel/kmsg_clock.h"
#include "tool/sources/kernel/plan.h"

/* Trying the flag would tell better, but that needs root and leaves an error in the log. */
static bool has_source_flag(void)
{
    struct utsname system;
    return uname(&system) == 0 && strverscmp(system.release, "6.6") >= 0;
}

enum status kernel_check_flags(const struct wake_rules *batch)
{
    for (size_t i = 0; i < wake_rules_count(batch); i++)
        if ((wake_rules_at(batch, i)->set & WAKE_FLAG_SOURCE) && !has_source_flag())
            return report(STATUS_REFUSED, "the kernel has the flag s from Linux 6.6 on, and this "
                                          "one is older; use f and l");
    return STATUS_DONE;
}

static const char *why_module_is_needed(const struct wake_rule *rule)
{
    if (rule->deadline)
        return "cannot undo a rule by itself, as --for asks";
    if (rule->limit)
        return "cannot limit the rate of a site by itself, as --limit asks";
    return rule->set & WAKE_FLAG_RECORD ? "has no flag r by itself: it records only what it prints"
                                        : NULL;
}

static enum status check_abilities(const struct wake_rules *batch)
{
    const char *reason =
        batch->reset ? "does not remember its state at start by itself, which --reset needs" : NULL;
    if (wake_rules_have_conditions(batch))
        return report(STATUS_REFUSED, "the kernel cannot test each call, as `if` asks; print them "
                                      "all, and choose among the lines");
    for (size_t i = 0; i < wake_rules_count(batch) && !reason; i++)
        reason = why_module_is_needed(wake_rules_at(batch, i));
    if (reason)
        return report(STATUS_REFUSED, "the kernel %s. %s", reason, kernel_why_no_module());
    return kernel_check_flags(batch);
}

enum status kernel_prepare_change(struct kernel_rows *rows, const struct change *change,
                                  struct wake_buffer *rules)
{
    enum status status = check_abilities(change->batch);
    if (status != STATUS_DONE)
        return status;
    int error = kernel_rows_read(rows);
    if (error)
        return kernel_control_refuse(error);

    for (size_t i = 0; i < rows->sites.count; i++) {
        struct kernel_row *row = kernel_rows_at(rows, i);
        row->original = row->site.flags;
        row->was_there = true;
        row->wanted = wake_rules_judge(change->batch, &row->site.info, row->site.flags).flags;
    }
    const struct kernel_row *astray = kernel_plan(rows, rules);
    if (astray)
        return report(STATUS_REFUSED,
                      "the kernel's rules cannot single out the site at %s:%u; nothing changed",
                      astray->listed.file, astray->listed.line);
    return rules->failed ? report(STATUS_REFUSED, "out of memory") : STATUS_DONE;
}

/* A write is not atomic, so each holds one rule. Returns 0 or an errno. */
static int send_rules(int control, struct wake_buffer *rules)
{
    for (const char *rule = wake_buffer_text(rules); *rule;) {
        size_t length = strcspn(rule, "\n") + 1;
        if (write(control, rule, length) < 0)
            return errno;
        rule += length;
    }
    return 0;
}

/* Sites that were to stay as they were count too: a kernel may read a rule more broadly. */
static const struct kernel_row *first_wrong(const struct kernel_rows *rows)
{
    for (size_t i = 0; i < rows->sites.count; i++) {
        const struct kernel_row *row = kernel_rows_at(rows, i);
        if (row->was_there && row->site.flags != row->wanted)
            return row;
    }
    return NULL;
}

static bool undo(int control, struct kernel_rows *rows)
{
    WAKE_SCOPED_BUFFER rules = {0};
    if (kernel_rows_read(rows) != 0)
        return false;
    for (size_t i = 0; i < rows->sites.count; i++) {
        struct kernel_row *row = kernel_rows_at(rows, i);
        row->wanted = row->was_there ? row->original : row->site.flags;
    }
    return !kernel_plan(rows, &rules) && !rules.failed && send_rules(control, &rules) == 0 &&
           kernel_rows_read(rows) == 0 && !first_wrong(rows);
}

static enum status send_and_verify(int control, struct kernel_rows *rows, struct wake_buffer *rules)
{
    int error = send_rules(control, rules);
    if (!error)
        error = kernel_rows_read(rows);
    const struct kernel_row *wrong = error ? NULL : first_wrong(rows);
    if (!error && !wrong)
        return STATUS_DONE;

    const char *outcome =
        undo(control, rows) ? "nothing changed" : "undoing failed too: see `wakelog list kernel`";
    if (error)
        return report(STATUS_REFUSED, "the kernel refused a rule (%s; dmesg may say more); %s",
                      strerror(error), outcome);
    return report(STATUS_REFUSED, "the kernel %s the site at %s:%u %s; %s",
                  wrong->wanted == wrong->original ? "also switched" : "did not switch",
                  wrong->listed.file, wrong->listed.line,
                  wrong->wanted == wrong->original ? "unasked" : "as asked", outcome);
}

enum status kernel_apply_change(struct kernel_rows *rows, const struct change *change)
{
    WAKE_SCOPED_BUFFER rules = {0};
    enum status status = kernel_prepare_change(rows, change, &rules);
    if (status != STATUS_DONE)
        return status;
    int control = kernel_control_open(O_WRONLY);
    if (control < 0)
        return kernel_control_refuse(-control);

    /* Ctrl-C must not leave half a batch. */
    sigset_t all, before;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);
    if (rules.length)
        status = send_and_verify(control, rows, &rules);
    sigprocmask(SIG_SETMASK, &before, NULL);
    close(control);

    /* Messages are likely to follow, and are timed best by a marker close to them. */
    if (status == STATUS_DONE && rules.length)
        kmsg_clock_write_marker();
    return status;
}
