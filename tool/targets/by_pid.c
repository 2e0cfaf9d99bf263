/* From a pid to its run: by its mappings while the process lives, and by the folder afterwards. */
#include <errno.h>
#include <inttypes.h>

#include "tool/sources/trace/trace.h"
#include "tool/system/proc.h"
#include "tool/system/process.h"
#include "tool/targets/runs.h"

static bool was_made_by(const struct listed_trace *trace, uint32_t pid)
{
    return trace->identity.pid == pid;
}

static bool was_used_by(const struct listed_trace *trace, uint32_t pid)
{
    SCOPED_TARGETS opened = {0};
    return targets_add_file(&opened, trace->path) == STATUS_DONE &&
           opened.items[0]->kind == &trace_kind && trace_has_member(opened.items[0], pid);
}

static bool find_newest_run(const struct trace_folder *folder, uint32_t pid,
                            bool (*test)(const struct listed_trace *, uint32_t),
                            struct listed_run *run)
{
    for (*run = (struct listed_run){0}; trace_folder_older_run(folder, run);)
        for (size_t i = 0; i < run->count; i++)
            if (run->traces[i].has_magic && test(&run->traces[i], pid))
                return true;
    return false;
}

static enum status explain_untraced(uint32_t pid, int maps_error, const char *folder)
{
    if (maps_error == EACCES || maps_error == EPERM)
        return report(STATUS_REFUSED, "cannot look into process %" PRIu32 ": %s; try sudo", pid,
                      strerror(maps_error));
    if (!proc_exists(pid))
        return report(STATUS_NO_MATCH, "no process %" PRIu32 ", and no trace of one in %s", pid,
                      folder);
    return report(STATUS_NO_MATCH,
                  "process %" PRIu32 " has no trace. Likely causes:\n"
                  "  it does not use wakelog, or it is a wrapper and its child does\n"
                  "  it was built with WAKE_DISABLE, or with WAKE_PASSIVE and WAKELOG is not set\n"
                  "  it runs with WAKELOG_SIZE=0, is set-id, or has file capabilities\n"
                  "  it could not make a trace, and said why on its standard error",
                  pid);
}

/* The run's other traces lie in the same folder, which need not be this user's. */
static enum status add_run_around(struct targets *targets, const char *path)
{
    SCOPED_TRACE_FOLDER folder = {0};
    if (has_trace_suffix(path))
        trace_folder_read_beside(&folder, path);
    for (struct listed_run run = {0}; trace_folder_older_run(&folder, &run);)
        for (size_t i = 0; (run.count > 1 || run.traces->has_unnamed_children) && i < run.count;
             i++)
            if (strcmp(wake_base_name(run.traces[i].path), wake_base_name(path)) == 0)
                return targets_add_run(targets, &run);
    return targets_add_file(targets, path);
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
            status = add_run_around(targets, path);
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

enum status targets_add_pid(struct targets *targets, uint32_t pid)
{
    process_await_start(pid, 0);
    int maps_error = 0;
    enum status status = add_mapped(targets, pid, &maps_error);
    if (status != STATUS_NO_MATCH)
        return status;

    SCOPED_TRACE_FOLDER folder = {0};
    struct listed_run run;
    trace_folder_read(&folder);
    if (find_newest_run(&folder, pid, was_made_by, &run) ||
        find_newest_run(&folder, pid, was_used_by, &run))
        return targets_add_run(targets, &run);
    return explain_untraced(pid, maps_error, folder.path);
}
