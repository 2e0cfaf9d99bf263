/* Which program each process ran. A block of records ends with this for its own processes. */
#ifndef WAKE_TOOL_ARCHIVE_PROCESS_NAMES_H
#define WAKE_TOOL_ARCHIVE_PROCESS_NAMES_H

#include "tool/base/bytes.h"
#include "tool/base/report.h"

enum { ROSTER_SIZE = 1024, ROSTER_NAME_SIZE = 64 };

/* All zero is an empty one. Once it is full, each new entry replaces the oldest. */
struct roster {
    struct roster_entry *entries;
    size_t added, capacity;
};

void roster_add(struct roster *roster, uint32_t pid, const char *name, uint64_t start_ns);
/* NULL if it is not known. A process that execs has several, told apart by time. */
const char *roster_name(const struct roster *roster, uint32_t pid, uint64_t ns);
void roster_free(struct roster *roster);

/* Leaves it empty. */
void roster_write(struct roster *roster, struct wake_buffer *out);
/* Adds what is whole. */
void roster_read(struct roster *roster, struct body_cursor in);

#endif
