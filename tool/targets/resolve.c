#include "tool/targets/resolve.h"

#include <stdlib.h>
#include <unistd.h>

#include "kernel/interface.h"
#include "tool/base/count.h"
#include "tool/sources/kernel/kernel.h"
#include "tool/system/shell.h"
#include "tool/targets/ignored_input.h"
#include "tool/targets/runs.h"

enum status target_open_file(const char *path, struct target **target)
{
    SCOPED_TARGETS found = {0};
    enum status status = targets_unpack(&found, path, RANK_NONE);
    if (status == STATUS_DONE)
        *target = found.items[--found.count];
    return status;
}

static enum status refuse_folder(const struct trace_folder *folder)
{
    return report(STATUS_REFUSED, "cannot use the trace folder %s: %s", folder->path,
                  strerror(folder->error));
}

enum status targets_add_folder(struct targets *targets, bool running_only)
{
    SCOPED_TRACE_FOLDER folder = {0};
    trace_folder_read(&folder);
    for (struct listed_run run = {0}; trace_folder_newer_run(&folder, &run);) {
        bool pruned_meanwhile = !run.running && access(run.traces->path, F_OK) != 0;
        if (pruned_meanwhile || (running_only && !run.running))
            continue;
        enum status status =
            run.traces->has_magic
                ? targets_add_run(targets, &run)
                : report(STATUS_REFUSED, "%s: not a readable trace", run.traces->path);
        targets->incomplete |= status > STATUS_NO_MATCH;
    }
    return folder.error ? refuse_folder(&folder) : STATUS_DONE;
}

static enum status add_newest(struct targets *targets, bool running_first)
{
    SCOPED_TRACE_FOLDER folder = {0};
    trace_folder_read(&folder);
    for (struct listed_run run = {0}; running_first && trace_folder_older_run(&folder, &run);)
        if (run.running)
            return targets_add_run(targets, &run);
    for (struct listed_run run = {0}; trace_folder_older_run(&folder, &run);)
        if (run.traces->has_magic)
            return targets_add_run(targets, &run);
    if (folder.error)
        return refuse_folder(&folder);
    return report(STATUS_NO_MATCH,
                  "no trace in %s: run a program that uses wakelog, or name a target", folder.path);
}

enum status targets_add_liveliest(struct targets *targets)
{
    say_if_input_is_ignored();
    return add_newest(targets, true);
}

bool trace_is_named(const struct listed_trace *trace, const char *name)
{
    return trace->has_magic && *name &&
           (strcmp(trace->identity.name, name) == 0 ||
            strcmp(wake_base_name(trace->identity.executable), name) == 0);
}

static const char *how_to_find_a_program(void)
{
    if (geteuid() == 0 && getenv("SUDO_UID") && !getenv("WAKELOG_DIR"))
        return "under sudo that is root's folder, so give the program's pid";
    return "`wakelog ps` lists the traces";
}

/* All that run under the name, else the newest that did, else with `or_file` that file. */
static enum status add_name(struct targets *targets, const char *name, bool or_file)
{
    SCOPED_TRACE_FOLDER folder = {0};
    trace_folder_read(&folder);
    struct listed_run newest = {0};
    bool any_running = false;
    for (struct listed_run run = {0}; trace_folder_newer_run(&folder, &run);) {
        if (!trace_is_named(run.traces, name))
            continue;
        newest = run;
        any_running |= run.running;
        enum status status = run.running ? targets_add_run(targets, &run) : STATUS_DONE;
        if (status != STATUS_DONE)
            return status;
    }
    if (newest.count)
        return any_running ? STATUS_DONE : targets_add_run(targets, &newest);
    if (or_file && access(name, F_OK) == 0)
        return targets_add_file(targets, name);
    if (folder.error)
        return refuse_folder(&folder);
    return report(STATUS_NO_MATCH, "no program named '%s' has a trace in %s%s; %s", name,
                  folder.path, or_file ? ", and there is no such file" : "",
                  how_to_find_a_program());
}

bool targets_add_earlier_death(struct targets *targets, const char *word)
{
    struct target_word meant = target_word_read(word);
    SCOPED_TRACE_FOLDER folder = {0};
    if (meant.form == WORD_NAME || meant.form == WORD_NAME_OR_FILE)
        trace_folder_read(&folder);
    for (struct listed_run run = {0}; trace_folder_older_run(&folder, &run);) {
        if (run.running || !trace_is_named(run.traces, meant.text) ||
            wake_identity_check(&run.traces->identity) != WAKE_IDENTITY_GOOD)
            continue;
        if (targets_add_run(targets, &run) == STATUS_DONE && targets->count &&
            targets->items[0]->program.state == STATE_DIED)
            return true;
        targets_close(targets);
    }
    return false;
}

static bool is_digits(const char *word)
{
    return *word && word[strspn(word, "0123456789")] == '\0';
}

static enum status add_digits(struct targets *targets, const char *digits, uint32_t pid)
{
    if (!is_digits(digits))
        return report(STATUS_REFUSED, "pid:%s: a pid is made of digits", digits);
    if (!pid)
        return report(STATUS_NO_MATCH, "no process %s; for a file of that name write ./%s", digits,
                      digits);
    return targets_add_pid(targets, pid);
}

static enum status add_previous_kernel(struct targets *targets)
{
    if (access(KERNEL_PREVIOUS_PATH, F_OK) == 0)
        return targets_add_file(targets, KERNEL_PREVIOUS_PATH);
    if (access(KERNEL_TRACE_PATH, F_OK) != 0)
        return report(STATUS_NO_MATCH, "kernel:previous: %s", kernel_why_no_module());
    return report(STATUS_NO_MATCH,
                  "kernel:previous: the last boot left no trace; wakelog.ko must have the same "
                  "address and size in both boots, and the power must stay on");
}

/* Two sources where this user can reach the trace of wakelog.ko: that, and then the log. */
static enum status add_kernel(struct targets *targets)
{
    size_t count = targets->count;
    for (size_t i = 0; i < count; i++)
        if (target_is_kernel(targets->items[i]))
            return STATUS_DONE;
    if (kernel_has_trace()) {
        enum status status = targets_add_file(targets, KERNEL_TRACE_PATH);
        if (targets->count > count)
            targets_append(targets, kernel_open_log(targets->items[count]));
        return status;
    }
    struct target *target = NULL;
    enum status status = kernel_open(&target);
    if (status == STATUS_DONE)
        targets_append(targets, target);
    return status;
}

static const char *after_prefix(const char *word, const char *prefix)
{
    return strncmp(word, prefix, strlen(prefix)) == 0 ? word + strlen(prefix) : NULL;
}

static struct target_word pid_word(const char *digits)
{
    uint64_t pid;
    bool fits = parse_count(digits, strlen(digits), INT32_MAX, &pid);
    return (struct target_word){WORD_PID, digits, fits ? (uint32_t)pid : 0};
}

struct target_word target_word_read(const char *word)
{
    const char *pid = after_prefix(word, "pid:"), *name = after_prefix(word, "name:");
    if (pid || is_digits(word))
        return pid_word(pid ? pid : word);
    if (name)
        return (struct target_word){WORD_NAME, name, 0};
    if (strcmp(word, "kernel") == 0 || strcmp(word, "kernel:previous") == 0)
        return (struct target_word){WORD_KERNEL, word, 0};
    bool is_file = word_is_path(word) || strcmp(word, "-") == 0;
    return (struct target_word){is_file ? WORD_FILE : WORD_NAME_OR_FILE, word, 0};
}

enum status targets_add(struct targets *targets, const char *word)
{
    if (!word) {
        say_if_input_is_ignored();
        return add_newest(targets, false);
    }
    struct target_word meant = target_word_read(word);
    if (meant.form == WORD_PID)
        return add_digits(targets, meant.text, meant.pid);
    if (meant.form == WORD_KERNEL)
        return strchr(word, ':') ? add_previous_kernel(targets) : add_kernel(targets);
    if (meant.form == WORD_FILE)
        return targets_add_file(targets, meant.text);
    return add_name(targets, meant.text, meant.form == WORD_NAME_OR_FILE);
}

enum status targets_add_all(struct targets *targets, char *const *words, size_t count)
{
    enum status status = count ? STATUS_DONE : targets_add(targets, NULL);
    for (size_t i = 0; i < count && status == STATUS_DONE; i++)
        status = targets_add(targets, words[i]);
    return status;
}
