/* Finds the traces of a live process by what it maps. */
#ifndef WAKE_TOOL_SYSTEM_PROCESS_H
#define WAKE_TOOL_SYSTEM_PROCESS_H

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/stat.h>

/* A file that a process maps shared and writable from its start, as it does a trace. */
struct mapping {
    char range[40]; /* its name in /proc/PID/map_files */
    uint64_t device, inode;
    char *path;
    bool deleted; /* or made without a name, and linked later */
};

/* All zero is an empty set. */
struct mappings {
    struct mapping *items;
    size_t count, capacity;
};

#define SCOPED_MAPPINGS __attribute__((cleanup(mappings_free))) struct mappings
/* 0, or an errno: ENOENT if there is no such process. */
int mappings_read(struct mappings *mappings, uint32_t pid);
void mappings_free(struct mappings *mappings);
/* Whether one of them is the file at `path`, of which `file` is the status. */
bool mappings_include(const struct mappings *mappings, const char *path, const struct stat *file);

/* If the mapping is a trace that can be opened, gives the plainest path to it. */
bool mapping_find_trace(const struct mapping *mapping, uint32_t pid, char path[PATH_MAX]);
/* Whether its name is one that only a trace would have. */
bool mapping_looks_like_trace(const struct mapping *mapping);

/* A trace gets its name only when it is ready. */
bool process_maps_named_trace(uint32_t pid);
/*
 * Waits while a young process may be about to make its trace or add its sites. One of any age that
 * has no trace yet gets up to `patience_ms` to make one.
 */
void process_await_start(uint32_t pid, unsigned patience_ms);

#endif
