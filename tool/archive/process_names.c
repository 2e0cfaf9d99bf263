#include "tool/archive/process_names.h"

#include <stdio.h>
#include <stdlib.h>

struct roster_entry {
    uint32_t pid;
    uint64_t start_ns; /* of the program */
    char name[ROSTER_NAME_SIZE];
};

static size_t count_of(const struct roster *roster)
{
    return roster->added < ROSTER_SIZE ? roster->added : ROSTER_SIZE;
}

/* The last program of this process to start by `ns`; failing that, any of them. */
static const struct roster_entry *find(const struct roster *roster, uint32_t pid, uint64_t ns)
{
    const struct roster_entry *started = NULL, *any = NULL;
    for (size_t age = 0; age < count_of(roster); age++) {
        const struct roster_entry *entry =
            &roster->entries[(roster->added - 1 - age) % ROSTER_SIZE];
        if (entry->pid != pid)
            continue;
        any = any ? any : entry;
        if (entry->start_ns <= ns && (!started || entry->start_ns > started->start_ns))
            started = entry;
    }
    return started ? started : any;
}

/* An entry that is about to be replaced does not count as known. */
static bool is_recent(const struct roster *roster, const struct roster_entry *entry)
{
    return (roster->added - 1 - (size_t)(entry - roster->entries)) % ROSTER_SIZE < ROSTER_SIZE / 2;
}

void roster_add(struct roster *roster, uint32_t pid, const char *name, uint64_t start_ns)
{
    const struct roster_entry *known = find(roster, pid, start_ns);
    if (known && known->start_ns == start_ns && is_recent(roster, known))
        return;
    roster->entries =
        must_grow(roster->entries, &roster->capacity, count_of(roster) + 1, sizeof *known);
    struct roster_entry *entry = &roster->entries[roster->added++ % ROSTER_SIZE];
    *entry = (struct roster_entry){.pid = pid, .start_ns = start_ns};
    snprintf(entry->name, sizeof entry->name, "%s", name);
}

const char *roster_name(const struct roster *roster, uint32_t pid, uint64_t ns)
{
    const struct roster_entry *entry = find(roster, pid, ns);
    return entry ? entry->name : NULL;
}

void roster_free(struct roster *roster)
{
    free(roster->entries);
    *roster = (struct roster){0};
}

void roster_write(struct roster *roster, struct wake_buffer *out)
{
    for (size_t i = 0; i < count_of(roster); i++) {
        put_number(out, roster->entries[i].pid);
        put_number(out, roster->entries[i].start_ns);
        put_text(out, roster->entries[i].name);
    }
    roster->added = 0;
}

void roster_read(struct roster *roster, struct body_cursor in)
{
    for (size_t i = 0; in.left && !in.failed && i < ROSTER_SIZE; i++) {
        uint32_t pid = (uint32_t)take_at_most(&in, UINT32_MAX);
        uint64_t start_ns = take_number(&in);
        const char *name = take_text(&in);
        if (!in.failed)
            roster_add(roster, pid, name, start_ns);
    }
}
