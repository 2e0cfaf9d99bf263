#include "tool/system/trace_folder.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/format/folder.h"
#include "tool/base/allocate.h"

bool has_trace_suffix(const char *name)
{
    const char *suffix = strrchr(name, '.');
    return suffix && strcmp(suffix, WAKE_TRACE_SUFFIX) == 0;
}

/*
 * An ended trace dates from its last sign of life and a running one from its start. So the newest
 * is what was just run or killed, and never a daemon that merely chatters on beside it.
 */
static uint64_t age_of(const struct wake_header *header, bool running)
{
    uint64_t start = header->identity.start_ns, active = header->active_ns;
    return running || active < start ? start : active;
}

static void describe(struct listed_trace *trace, int fd)
{
    struct wake_header header = {0};
    struct wake_identity *identity = &header.identity;
    if (pread(fd, &header, sizeof header, 0) <= 0 || !wake_is_trace_magic(identity->magic))
        return;
    identity->name[sizeof identity->name - 1] = '\0';
    identity->executable[sizeof identity->executable - 1] = '\0';
    trace->identity = *identity;
    trace->has_magic = true;
    trace->running = wake_trace_is_running(fd);
    trace->age_ns = age_of(&header, trace->running);
}

static void add_entry(struct trace_folder *folder, int folder_fd, const char *name)
{
    struct stat file;
    if (!has_trace_suffix(name) || fstatat(folder_fd, name, &file, 0) != 0 ||
        !S_ISREG(file.st_mode))
        return;
    folder->traces =
        must_grow(folder->traces, &folder->capacity, folder->count + 1, sizeof *folder->traces);
    struct listed_trace *trace = &folder->traces[folder->count++];
    char path[PATH_MAX + NAME_MAX + 2];
    snprintf(path, sizeof path, "%s/%s", folder->path, name);
    trace->path = must_copy(path);

    int fd = openat(folder_fd, name, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd >= 0) {
        describe(trace, fd);
        close(fd);
    }
}

static int oldest_first(const void *left, const void *right)
{
    const struct listed_trace *a = left, *b = right;
    if (a->age_ns != b->age_ns)
        return a->age_ns < b->age_ns ? -1 : 1;
    return strcmp(a->path, b->path);
}

void trace_folder_read(struct trace_folder *folder)
{
    int fd = wake_folder_open(folder->path, false);
    if (fd < 0) {
        folder->error = fd == -ENOENT ? 0 : -fd;
        return;
    }
    struct dirent **entries = NULL;
    int count = scandirat(fd, ".", &entries, NULL, NULL);
    folder->error = count < 0 ? errno : 0;
    for (int i = 0; i < count; i++) {
        add_entry(folder, fd, entries[i]->d_name);
        free(entries[i]);
    }
    free((void *)entries);
    close(fd);
    if (folder->count)
        qsort(folder->traces, folder->count, sizeof *folder->traces, oldest_first);
}

void trace_folder_free(struct trace_folder *folder)
{
    for (size_t i = 0; i < folder->count; i++)
        free(folder->traces[i].path);
    free(folder->traces);
}
