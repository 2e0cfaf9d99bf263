#include "tool/unwind/live_process.h"

#include <dirent.h>
#include <elf.h>
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/uio.h>

#include "lib/arch/arch.h"
#include "tool/base/allocate.h"
#include "tool/system/proc.h"
#include "tool/system/proc_maps.h"
#include "tool/unwind/loaded_image.h"
#include "tool/unwind/registers.h"

enum { FIELD_SIZE = 256 };

static FILE *open_thread_file(uint32_t pid, uint32_t tid, const char *name)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "/proc/%" PRIu32 "/task/%" PRIu32 "/%s", pid, tid, name);
    return fopen(path, "re");
}

/* What follows `key` on a line of a thread's file in /proc; "" if there is no such line. */
static char *read_field(uint32_t pid, uint32_t tid, const char *name, const char *key,
                        char field[FIELD_SIZE])
{
    FILE *file = open_thread_file(pid, tid, name);
    bool found = false;
    while (file && !found && fgets(field, FIELD_SIZE, file))
        found = strncmp(field, key, strlen(key)) == 0;
    if (file)
        fclose(file);
    field[found ? strcspn(field, "\n") : 0] = '\0';
    return found ? field + strlen(key) : field;
}

/* The last of the ids that it has in nested pid namespaces. */
static uint32_t own_id(uint32_t pid, uint32_t tid)
{
    char field[FIELD_SIZE];
    const char *last = strrchr(read_field(pid, tid, "status", "NSpid:", field), '\t');
    return last ? (uint32_t)strtoul(last, NULL, 10) : tid;
}

static char state_of(uint32_t pid, uint32_t tid)
{
    char field[FIELD_SIZE];
    return *read_field(pid, tid, "status", "State:\t", field);
}

uint32_t live_tracer(uint32_t pid)
{
    char field[FIELD_SIZE];
    return (uint32_t)strtoul(read_field(pid, pid, "status", "TracerPid:", field), NULL, 10);
}

bool live_thread_can_stop(const struct live_process *process, uint32_t tid)
{
    return !strchr("DZXI", state_of(process->pid, tid)); /* and the terminator, if it is gone */
}

void live_read_sleeper(const struct live_process *process, uint32_t tid,
                       struct snapshot_thread *thread)
{
    char field[FIELD_SIZE];
    char *line = read_field(process->pid, tid, "syscall", "", field);
    char *pc = strrchr(line, ' ');
    const char *top = pc ? memrchr(line, ' ', (size_t)(pc - line)) : NULL;
    if (!top)
        return;
    thread->pc = strtoull(pc, NULL, 16);
    thread->registers[stack_register(process->machine)] = strtoull(top, NULL, 16);
    thread->lacks_registers = thread->pc == 0;
}

/* The file ends in a newline, and the name may hold others. */
static void read_name(uint32_t pid, uint32_t tid, struct snapshot_thread *thread)
{
    FILE *file = open_thread_file(pid, tid, "comm");
    if (!file)
        return;
    size_t length = fread(thread->name, 1, sizeof thread->name, file);
    thread->name[length ? length - 1 : 0] = '\0';
    fclose(file);
}

static void add_thread(struct live_process *process, struct process_snapshot *snapshot,
                       uint32_t tid)
{
    if (tid == process->pid && state_of(tid, tid) == 'Z')
        return;
    process->threads = must_grow(process->threads, &process->thread_capacity,
                                 process->thread_count + 1, sizeof *process->threads);
    process->threads[process->thread_count++].tid = tid;
    struct snapshot_thread *thread = snapshot_add_thread(snapshot);
    thread->tid = own_id(process->pid, tid);
    thread->lacks_registers = true;
    read_name(process->pid, tid, thread);
}

static int list_threads(struct live_process *process, struct process_snapshot *snapshot)
{
    char path[PATH_MAX];
    DIR *folder = opendir(proc_path(process->pid, "task", path));
    if (!folder)
        return errno;
    for (const struct dirent *entry; (entry = readdir(folder));)
        if (*entry->d_name != '.')
            add_thread(process, snapshot, (uint32_t)strtoul(entry->d_name, NULL, 10));
    closedir(folder);
    return process->thread_count ? 0 : ESRCH;
}

/* The file may have been deleted, or lie in another root. */
static char *path_through_proc(uint32_t pid, const struct snapshot_object *object,
                               const char *range)
{
    char path[PATH_MAX];
    char executable[PATH_MAX];
    size_t length = strlen(object->path);
    if (!object->deleted)
        snprintf(path, sizeof path, "/proc/%" PRIu32 "/root%s", pid, object->path);
    else if (proc_read_link(pid, "exe", executable) &&
             strncmp(executable, object->path, length) == 0 && executable[length] == ' ')
        proc_path(pid, "exe", path);
    else
        snprintf(path, sizeof path, "/proc/%" PRIu32 "/map_files/%s", pid, range);
    return must_copy(path);
}

struct mapping_walk {
    struct live_process *process;
    struct process_snapshot *snapshot;
};

static void add_mapping(void *context, const struct maps_line *line)
{
    const struct mapping_walk *walk = context;
    struct live_process *process = walk->process;
    struct process_snapshot *snapshot = walk->snapshot;
    const char *path = line->path;
    struct file_mapping mapping = {line->start, line->end, line->offset == 0, path};
    process->ranges = must_grow(process->ranges, &process->range_capacity, process->range_count + 1,
                                sizeof *process->ranges);
    process->ranges[process->range_count++] = (struct address_range){mapping.start, mapping.end};

    /* A shared mapping is no code, and may be a device that minds being read. */
    bool is_vdso = strcmp(path, "[vdso]") == 0;
    if ((*path != '/' && !is_vdso) || strchr(line->access, 's') || strncmp(path, "/dev/", 5) == 0)
        return;
    if (mapping.is_first)
        live_copy(process, snapshot, mapping.start,
                  is_vdso ? mapping.end - mapping.start : IMAGE_HEAD_SIZE);
    struct snapshot_object *added = snapshot_add_mapping(snapshot, &mapping);
    if (added && is_vdso)
        added->in_memory = true;
    else if (added)
        added->live_path = path_through_proc(process->reader, added, line->range);
}

/*
 * The command's own, if the executable may not be read. Both classes of ELF keep it in one place.
 */
static uint32_t machine_of(const struct live_process *process)
{
    Elf32_Ehdr header;
    FILE *file = open_thread_file(process->pid, process->reader, "exe");
    bool is_read = file && fread(&header, sizeof header, 1, file) == 1;
    if (file)
        fclose(file);
    return is_read && register_count(header.e_machine) ? header.e_machine : WAKE_ELF_MACHINE;
}

int live_process_open(struct live_process *process, struct process_snapshot *snapshot, uint32_t pid)
{
    process->pid = pid;
    snapshot->pid = own_id(pid, pid);
    int error = list_threads(process, snapshot);
    if (error)
        return error;
    process->reader = process->threads->tid;
    snapshot->machine = process->machine = machine_of(process);
    error = proc_maps_each(process->reader, add_mapping, &(struct mapping_walk){process, snapshot});
    snapshot_identify_objects(snapshot);
    return error;
}

void live_process_close(struct live_process *process)
{
    free(process->threads);
    free(process->ranges);
}

static int range_holding(const void *key, const void *element)
{
    uint64_t address = *(const uint64_t *)key;
    const struct address_range *range = element;
    return address < range->start ? -1 : address >= range->end;
}

struct address_range live_range_at(const struct live_process *process, uint64_t address)
{
    const struct address_range *range =
        process->range_count
            ? bsearch(&address, process->ranges, process->range_count, sizeof *range, range_holding)
            : NULL;
    return range ? *range : (struct address_range){0};
}

size_t live_read(const struct live_process *process, uint64_t address, void *to, size_t size)
{
    struct iovec local = {to, size};
    struct iovec remote = {(void *)(uintptr_t)address, size};
    ssize_t got = process_vm_readv((pid_t)process->reader, &local, 1, &remote, 1, 0);
    return got > 0 ? (size_t)got : 0;
}

void live_copy(const struct live_process *process, struct process_snapshot *snapshot,
               uint64_t address, uint64_t size)
{
    unsigned char *bytes = must_allocate(1, size);
    size_t got = live_read(process, address, bytes, size);
    if (got)
        snapshot_add_region(snapshot, (struct snapshot_region){address, got, bytes, true});
    else
        free(bytes);
}
