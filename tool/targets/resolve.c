#include "tool/targets/resolve.h"

#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "tool/sources/archive/archive.h"
#include "tool/sources/kernel/kernel.h"
#include "tool/sources/trace/trace.h"
#include "tool/system/process.h"
#include "tool/system/trace_folder.h"

void targets_close(struct targets *targets)
{
    for (size_t i = 0; i < targets->count; i++)
        targets->items[i]->kind->close(targets->items[i]);
    free((void *)targets->items);
    free(targets->files);
    *targets = (struct targets){0};
}

enum status targets_status(const struct targets *targets, enum status status)
{
    bool damaged = targets->incomplete;
    for (size_t i = 0; i < targets->count; i++)
        damaged |= targets->items[i]->damaged;
    return status == STATUS_DONE && damaged ? STATUS_DAMAGED : status;
}

const char *run_state_name(enum run_state state)
{
    static const char *const names[] = {[STATE_NONE] = "unknown",
                                        [STATE_RUNNING] = "running",
                                        [STATE_EXITED] = "exited",
                                        [STATE_DIED] = "died"};
    return names[state];
}

static bool has_file(const struct targets *targets, const struct stat *file)
{
    for (size_t i = 0; i < targets->file_count; i++)
        if (targets->files[i].st_ino == file->st_ino && targets->files[i].st_dev == file->st_dev)
            return true;
    return false;
}

/* The files of one recording are one target. */
static bool joins_another(const struct targets *targets, struct target *target)
{
    for (size_t i = targets->count; target->kind == &archive_kind && i-- > 0;)
        if (archive_join(targets->items[i], target))
            return true;
    return false;
}

static void append(struct targets *targets, struct target *target, const struct stat *file)
{
    targets->items = (struct target **)must_grow((void *)targets->items, &targets->capacity,
                                                 targets->count + 1, sizeof(struct target *));
    if (!joins_another(targets, target))
        targets->items[targets->count++] = target;
    if (!file)
        return;
    targets->files =
        must_grow(targets->files, &targets->file_capacity, targets->file_count + 1, sizeof *file);
    targets->files[targets->file_count++] = *file;
}

static enum status add_file(struct targets *targets, const char *path)
{
    struct stat file;
    bool known = (strcmp(path, "-") == 0 ? fstat(STDIN_FILENO, &file) : stat(path, &file)) == 0;
    if (known && has_file(targets, &file))
        return STATUS_DONE;
    struct target *target = NULL;
    enum status status = target_open_file(path, &target);
    if (status == STATUS_DONE)
        append(targets, target, known ? &file : NULL);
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
    for (size_t i = 0; i < folder.count; i++) {
        const struct listed_trace *trace = &folder.traces[i];
        bool pruned_meanwhile = access(trace->path, F_OK) != 0;
        if (pruned_meanwhile || (running_only && !trace->running))
            continue;
        enum status status = trace->has_magic
                                 ? add_file(targets, trace->path)
                                 : report(STATUS_REFUSED, "%s: not a readable trace", trace->path);
        targets->incomplete |= status > STATUS_NO_MATCH;
    }
    return folder.error ? refuse_folder(&folder) : STATUS_DONE;
}

static enum status add_newest(struct targets *targets, bool running_first)
{
    SCOPED_TRACE_FOLDER folder = {0};
    trace_folder_read(&folder);
    for (size_t i = folder.count; running_first && i-- > 0;)
        if (folder.traces[i].running)
            return add_file(targets, folder.traces[i].path);
    for (size_t i = folder.count; i-- > 0;)
        if (folder.traces[i].has_magic)
            return add_file(targets, folder.traces[i].path);
    if (folder.error)
        return refuse_folder(&folder);
    return report(STATUS_NO_MATCH,
                  "no trace in %s: run a program that uses wakelog, or name a target", folder.path);
}

enum status targets_add_liveliest(struct targets *targets)
{
    return add_newest(targets, true);
}

static bool is_named(const struct listed_trace *trace, const char *name)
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
    const struct listed_trace *newest = NULL;
    bool any_running = false;
    for (size_t i = 0; i < folder.count; i++) {
        if (!is_named(&folder.traces[i], name))
            continue;
        newest = &folder.traces[i];
        any_running |= newest->running;
        enum status status = newest->running ? add_file(targets, newest->path) : STATUS_DONE;
        if (status != STATUS_DONE)
            return status;
    }
    if (newest)
        return any_running ? STATUS_DONE : add_file(targets, newest->path);
    if (or_file && access(name, F_OK) == 0)
        return add_file(targets, name);
    if (folder.error)
        return refuse_folder(&folder);
    return report(STATUS_NO_MATCH, "no program named '%s' has a trace in %s%s; %s", name,
                  folder.path, or_file ? ", and there is no such file" : "",
                  how_to_find_a_program());
}

static bool pid_recorded_in(const char *path, uint32_t pid)
{
    SCOPED_TARGETS opened = {0};
    return add_file(&opened, path) == STATUS_DONE && opened.items[0]->kind == &trace_kind &&
           trace_has_member(opened.items[0], pid);
}

/* The newest trace that the pid made, or failing that the newest that it recorded in. */
static const struct listed_trace *newest_of_pid(const struct trace_folder *folder, uint32_t pid)
{
    for (size_t i = folder->count; i-- > 0;)
        if (folder->traces[i].has_magic && folder->traces[i].identity.pid == pid)
            return &folder->traces[i];
    for (size_t i = folder->count; i-- > 0;)
        if (folder->traces[i].has_magic && pid_recorded_in(folder->traces[i].path, pid))
            return &folder->traces[i];
    return NULL;
}

static enum status explain_untraced(uint32_t pid, int maps_error, const char *folder)
{
    if (maps_error == EACCES || maps_error == EPERM)
        return report(STATUS_REFUSED, "cannot look into process %" PRIu32 ": %s; try sudo", pid,
                      strerror(maps_error));
    if (kill((pid_t)pid, 0) != 0 && errno == ESRCH)
        return report(STATUS_NO_MATCH, "no process %" PRIu32 ", and no trace of one in %s", pid,
                      folder);
    return report(STATUS_NO_MATCH,
                  "process %" PRIu32 " has no trace. Likely causes:\n"
                  "  it does not use wakelog, or it is a wrapper and its child does\n"
                  "  it was built with WAKE_DISABLE, or with WAKE_PASSIVE and WAKELOG is not set\n"
                  "  it runs with WAKELOG_SIZE=0, or is set-id\n"
                  "  it could not make a trace, and said why on its standard error",
                  pid);
}

/* STATUS_NO_MATCH, with nothing said, if the process maps no trace. */
static enum status add_mapped(struct targets *targets, uint32_t pid, int *maps_error)
{
    SCOPED_MAPPINGS mappings = {0};
    *maps_error = mappings_read(&mappings, pid);
    const struct mapping *unreachable = NULL;
    enum status status = STATUS_NO_MATCH;
    for (size_t i = 0; i < mappings.count && status <= STATUS_NO_MATCH; i++) {
        char path[PATH_MAX];
        if (mapping_find_trace(&mappings.items[i], pid, path))
            status = add_file(targets, path);
        else if (mapping_looks_like_trace(&mappings.items[i]))
            unreachable = &mappings.items[i];
    }
    if (status != STATUS_NO_MATCH || !unreachable)
        return status;
    return report(STATUS_REFUSED,
                  "the trace of process %" PRIu32 " was deleted or is out of reach (%s); "
                  "root can still open it: try sudo",
                  pid, unreachable->path);
}

static enum status add_pid(struct targets *targets, uint32_t pid)
{
    process_await_start(pid, 0);
    int maps_error = 0;
    enum status status = add_mapped(targets, pid, &maps_error);
    if (status != STATUS_NO_MATCH)
        return status;

    SCOPED_TRACE_FOLDER folder = {0};
    trace_folder_read(&folder);
    const struct listed_trace *trace = newest_of_pid(&folder, pid);
    return trace ? add_file(targets, trace->path) : explain_untraced(pid, maps_error, folder.path);
}

static bool is_digits(const char *word)
{
    return *word && word[strspn(word, "0123456789")] == '\0';
}

static enum status add_digits(struct targets *targets, const char *digits)
{
    if (!is_digits(digits))
        return report(STATUS_REFUSED, "pid:%s: a pid is made of digits", digits);
    unsigned long long pid = strtoull(digits, NULL, 10);
    if (pid == 0 || pid > INT32_MAX)
        return report(STATUS_NO_MATCH, "no process %s; for a file of that name write ./%s", digits,
                      digits);
    return add_pid(targets, (uint32_t)pid);
}

static enum status add_kernel(struct targets *targets)
{
    for (size_t i = 0; i < targets->count; i++)
        if (target_is_kernel(targets->items[i]))
            return STATUS_DONE;
    struct target *target = NULL;
    enum status status = kernel_open(&target);
    if (status == STATUS_DONE)
        append(targets, target, NULL);
    return status;
}

static const char *after_prefix(const char *word, const char *prefix)
{
    return strncmp(word, prefix, strlen(prefix)) == 0 ? word + strlen(prefix) : NULL;
}

struct target_word target_word_read(const char *word)
{
    const char *pid = after_prefix(word, "pid:"), *name = after_prefix(word, "name:");
    if (pid || is_digits(word))
        return (struct target_word){WORD_PID, pid ? pid : word};
    if (name)
        return (struct target_word){WORD_NAME, name};
    if (strcmp(word, "kernel") == 0)
        return (struct target_word){WORD_KERNEL, word};
    bool is_file = strchr(word, '/') || strcmp(word, "-") == 0;
    return (struct target_word){is_file ? WORD_FILE : WORD_NAME_OR_FILE, word};
}

enum status targets_add(struct targets *targets, const char *word)
{
    if (!word)
        return add_newest(targets, false);
    struct target_word meant = target_word_read(word);
    if (meant.form == WORD_PID)
        return add_digits(targets, meant.text);
    if (meant.form == WORD_KERNEL)
        return add_kernel(targets);
    if (meant.form == WORD_FILE)
        return add_file(targets, meant.text);
    return add_name(targets, meant.text, meant.form == WORD_NAME_OR_FILE);
}

enum status targets_add_all(struct targets *targets, char *const *words, size_t count)
{
    enum status status = count ? STATUS_DONE : targets_add(targets, NULL);
    for (size_t i = 0; i < count && status == STATUS_DONE; i++)
        status = targets_add(targets, words[i]);
    return status;
}
