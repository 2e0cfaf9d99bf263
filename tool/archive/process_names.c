#include "tool/archive/process_names.h"

#include <stdio.h>
#include <stdlib.h>

#include "tool/base/allocate.h"

struct process_name {
    uint32_t pid;
    uint64_t start_ns; /* of the program */
    char name[PROCESS_NAME_SIZE];
};

static size_t count_of(const struct process_names *process_names)
{
    return process_names->added < PROCESS_NAMES_MAX ? process_names->added : PROCESS_NAMES_MAX;
}

/* The last program of this process to start by `ns`; failing that, any of them. */
static const struct process_name *find(const struct process_names *process_names, uint32_t pid,
                                       uint64_t ns)
{
    const struct process_name *started = NULL, *any = NULL;
    for (size_t age = 0; age < count_of(process_names); age++) {
        const struct process_name *entry =
            &process_names->entries[(process_names->added - 1 - age) % PROCESS_NAMES_MAX];
        if (entry->pid != pid)
            continue;
        any = any ? any : entry;
        if (entry->start_ns <= ns && (!started || entry->start_ns > started->start_ns))
            started = entry;
    }
    return started ? started : any;
}

/* An entry that is about to be replaced does not count as known. */
static bool is_recent(const struct process_names *process_names, const struct process_name *entry)
{
    return (process_names->added - 1 - (size_t)(entry - process_names->entries)) %
               PROCESS_NAMES_MAX <
           PROCESS_NAMES_MAX / 2;
}

void process_names_add(struct process_names *process_names, uint32_t pid, const char *name,
                       uint64_t start_ns)
{
    const struct process_name *known = find(process_names, pid, start_ns);
    if (known && known->start_ns == start_ns && is_recent(process_names, known))
        return;
    process_names->entries = must_grow(process_names->entries, &process_names->capacity,
                                       count_of(process_names) + 1, sizeof *known);
    struct process_name *entry =
        &process_names->entries[process_names->added++ % PROCESS_NAMES_MAX];
    *entry = (struct process_name){.pid = pid, .start_ns = start_ns};
    snprintf(entry->name, sizeof entry->name, "%s", name);
}

const char *process_names_find(const struct process_names *process_names, uint32_t pid, uint64_t ns)
{
    const struct process_name *entry = find(process_names, pid, ns);
    return entry ? entry->name : NULL;
}

void process_names_copy(struct process_names *to, const struct process_names *from, uint32_t pid)
{
    for (size_t i = 0; i < count_of(from); i++)
        if (from->entries[i].pid == pid)
            process_names_add(to, pid, from->entries[i].name, from->entries[i].start_ns);
}

void process_names_free(struct process_names *process_names)
{
    free(process_names->entries);
    *process_names = (struct process_names){0};
}

void process_names_write(struct process_names *process_names, struct wake_buffer *out)
{
    for (size_t i = 0; i < count_of(process_names); i++) {
        put_number(out, process_names->entries[i].pid);
        put_number(out, process_names->entries[i].start_ns);
        put_text(out, process_names->entries[i].name);
    }
    process_names->added = 0;
}

void process_names_read(struct process_names *process_names, struct byte_cursor in)
{
    for (size_t i = 0; in.left && !in.failed && i < PROCESS_NAMES_MAX; i++) {
        uint32_t pid = (uint32_t)take_at_most(&in, UINT32_MAX);
        uint64_t start_ns = take_number(&in);
        const char *name = take_text(&in);
        if (!in.failed)
            process_names_add(process_names, pid, name, start_ns);
    }
}
