#include "tool/system/trace_folder.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/format/folder.h"
#include "lib/format/life.h"
#include "lib/format/site.h"
#include "tool/base/allocate.h"
#include "tool/base/tree.h"
#include "tool/system/folder_visit.h"
#include "tool/system/rescued_folders.h"

const char *named_trace_folder(void)
{
    const char *named = getenv("WAKELOG_DIR");
    return named && *named ? named : NULL;
}

bool has_trace_suffix(const char *name)
{
    const char *suffix = strrchr(name, '.');
    return suffix && strcmp(suffix, WAKE_TRACE_SUFFIX) == 0;
}

/*
 * An ended trace dates from its last sign of life and a running one from its start. So the newest
 * is what was just run or killed, and never a daemon that merely chatters on beside it.
 */
static void describe(struct listed_trace *trace, int fd, const struct wake_present *present)
{
    struct wake_file_head head;
    if (!wake_file_head_read(fd, &head))
        return;
    trace->identity = head.header.identity;
    trace->has_magic = true;
    trace->run_id = wake_run_of(&head);
    trace->has_unnamed_children = head.extra.has_unnamed_children;
    trace->running = wake_life_of(fd, &trace->identity, &head.extra) == WAKE_LIFE_RUNNING;
    trace->started_ns = wake_started_at(&head, present);
    trace->age_ns = trace->running ? trace->started_ns : wake_active_at(&head, present);
}

static void add_entry(struct trace_folder *folder, int folder_fd, const char *name,
                      const struct wake_present *present)
{
    struct stat file;
    if (!has_trace_suffix(name) || fstatat(folder_fd, name, &file, 0) != 0 ||
        !S_ISREG(file.st_mode))
        return;
    struct listed_trace trace = {0};
    int fd = openat(folder_fd, name, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd >= 0) {
        describe(&trace, fd, present);
        bool is_emptied = !trace.has_magic && wake_trace_is_emptied(fd, name);
        close(fd);
        if (is_emptied)
            return;
    }
    char path[PATH_MAX + NAME_MAX + 2];
    snprintf(path, sizeof path, "%s/%s", folder->path, name);
    trace.path = must_copy(path);
    folder->traces =
        must_grow(folder->traces, &folder->capacity, folder->count + 1, sizeof *folder->traces);
    folder->traces[folder->count++] = trace;
}

static int by_run(const void *left, const void *right)
{
    const struct listed_trace *a = left, *b = right;
    if (a->run_id != b->run_id)
        return compare_numbers(a->run_id, b->run_id);
    return a->started_ns != b->started_ns ? compare_numbers(a->started_ns, b->started_ns)
                                          : strcmp(a->path, b->path);
}

static int oldest_first(const void *left, const void *right)
{
    const struct listed_trace *a = left, *b = right;
    return a->age_ns != b->age_ns ? compare_numbers(a->age_ns, b->age_ns) : by_run(a, b);
}

/* Two copies of one trace are listed apart. */
static bool share_run(const struct listed_trace *a, const struct listed_trace *b)
{
    return a->has_magic && a->run_id == b->run_id && a->identity.id != b->identity.id;
}

static struct listed_run run_between(const struct listed_trace *first,
                                     const struct listed_trace *end)
{
    struct listed_run run = {first, (size_t)(end - first), false};
    for (size_t i = 0; i < run.count; i++)
        run.running |= first[i].running;
    return run;
}

bool trace_folder_newer_run(const struct trace_folder *folder, struct listed_run *run)
{
    size_t first = run->traces ? (size_t)(run->traces - folder->traces) + run->count : 0;
    size_t end = first + 1;
    if (first >= folder->count)
        return false;
    while (end < folder->count && share_run(&folder->traces[end - 1], &folder->traces[end]))
        end++;
    *run = run_between(&folder->traces[first], &folder->traces[end]);
    return true;
}

bool trace_folder_older_run(const struct trace_folder *folder, struct listed_run *run)
{
    size_t end = run->traces ? (size_t)(run->traces - folder->traces) : folder->count;
    if (!end)
        return false;
    size_t first = end - 1;
    while (first && share_run(&folder->traces[first - 1], &folder->traces[first]))
        first--;
    *run = run_between(&folder->traces[first], &folder->traces[end]);
    return true;
}

static void put_in_order(struct trace_folder *folder)
{
    if (!folder->count)
        return;
    qsort(folder->traces, folder->count, sizeof *folder->traces, by_run);
    for (struct listed_run run = {0}; trace_folder_newer_run(folder, &run);) {
        struct listed_trace *traces = &folder->traces[run.traces - folder->traces];
        uint64_t age_ns = traces[0].started_ns;
        for (size_t i = 0; i < run.count && !run.running; i++)
            age_ns = traces[i].age_ns > age_ns ? traces[i].age_ns : age_ns;
        for (size_t i = 0; i < run.count; i++)
            traces[i].age_ns = age_ns;
    }
    qsort(folder->traces, folder->count, sizeof *folder->traces, oldest_first);
}

static void read_entries(struct trace_folder *folder, int fd)
{
    if (fd < 0) {
        folder->error = fd == -ENOENT ? 0 : -fd;
        return;
    }
    struct wake_present present = wake_present_now();
    WAKE_SCOPED_BUFFER names = {0};
    folder->error = folder_list(fd, &names);
    for (size_t at = 0; at < names.length; at += strlen(names.data + at) + 1)
        add_entry(folder, fd, names.data + at, &present);
    close(fd);
}

void trace_folder_read_open(struct trace_folder *folder, int fd)
{
    read_entries(folder, fd);
    put_in_order(folder);
}

static bool has_trace(const struct trace_folder *folder, uint64_t id)
{
    for (size_t i = 0; i < folder->count; i++)
        if (folder->traces[i].has_magic && folder->traces[i].identity.id == id)
            return true;
    return false;
}

/* A copy counts only once its trace is gone. */
static void add_rescued(void *context, const char *path)
{
    struct trace_folder *folder = context;
    SCOPED_TRACE_FOLDER rescued = {0};
    read_entries(&rescued, wake_folder_open_named(rescued.path, path, false));
    for (struct listed_trace *copy = rescued.traces; copy < rescued.traces + rescued.count;
         copy++) {
        if (!copy->has_magic || has_trace(folder, copy->identity.id))
            continue;
        folder->traces =
            must_grow(folder->traces, &folder->capacity, folder->count + 1, sizeof *copy);
        folder->traces[folder->count++] = *copy;
        copy->path = NULL;
    }
}

void trace_folder_read(struct trace_folder *folder)
{
    read_entries(folder, wake_folder_open(folder->path, false));
    rescued_folders_each(named_trace_folder() != NULL, add_rescued, folder);
    put_in_order(folder);
}

void trace_folder_read_beside(struct trace_folder *folder, const char *path)
{
    char name[PATH_MAX];
    snprintf(name, sizeof name, "%.*s", (int)(wake_base_name(path) - path), path);
    trace_folder_read_open(folder, wake_folder_open_named(folder->path, *name ? name : ".", false));
}

void trace_folder_free(struct trace_folder *folder)
{
    for (size_t i = 0; i < folder->count; i++)
        free(folder->traces[i].path);
    free(folder->traces);
}
