/* Which program each process ran. A block of records ends with this for its own processes. */
#ifndef WAKE_TOOL_ARCHIVE_PROCESS_NAMES_H
#define WAKE_TOOL_ARCHIVE_PROCESS_NAMES_H

#include "tool/base/bytes.h"
#include "tool/base/report.h"

enum { PROCESS_NAMES_MAX = 1024, PROCESS_NAME_SIZE = 64 };

/* All zero is an empty one. Once it is full, each new entry replaces the oldest. */
struct process_names {
    struct process_name *entries;
    size_t added, capacity;
};

void process_names_add(struct process_names *process_names, uint32_t pid, const char *name,
                       uint64_t start_ns);
/* NULL if it is not known. A process that execs has several, told apart by time. */
const char *process_names_find(const struct process_names *process_names, uint32_t pid,
                               uint64_t ns);
/* Adds every program that `from` knows the process to have run. */
void process_names_copy(struct process_names *to, const struct process_names *from, uint32_t pid);
void process_names_free(struct process_names *process_names);

/* Leaves it empty. */
void process_names_write(struct process_names *process_names, struct wake_buffer *out);
/* Adds what is whole. */
void process_names_read(struct process_names *process_names, struct byte_cursor in);

#endif
