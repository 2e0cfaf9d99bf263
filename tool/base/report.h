/* Errors of the command, and the exit status that goes with each. */
#ifndef WAKE_TOOL_BASE_REPORT_H
#define WAKE_TOOL_BASE_REPORT_H

#include <stddef.h>

enum status {
    STATUS_DONE = 0,
    STATUS_NO_MATCH = 1, /* or no such target */
    STATUS_REFUSED = 2,  /* bad usage, a bad rule or an unreadable file; nothing changed */
    STATUS_DAMAGED = 3,
};

struct target;

/* Prints "wakelog: MESSAGE" on stderr with control characters escaped, and returns `status`. */
__attribute__((format(printf, 2, 3))) enum status report(enum status status, const char *format,
                                                         ...);
/* Marks the target, and says where the damage is. */
__attribute__((format(printf, 2, 3))) void report_damage(struct target *target, const char *format,
                                                         ...);

/* The command cannot go on without memory: these end it with STATUS_REFUSED. */
__attribute__((returns_nonnull)) void *must_allocate(size_t count, size_t size); /* zeroed */
__attribute__((returns_nonnull)) char *must_copy(const char *text);
/* Makes room for `needed` elements; new ones are zero. Returns the array, which may have moved. */
__attribute__((returns_nonnull)) void *must_grow(void *array, size_t *capacity, size_t needed,
                                                 size_t size);

#endif
