/*
 * Describing a thread that has just crashed, with no lock and no trust in the process's memory.
 * `context` is that of a struct wake_fault. All of these may change errno.
 */
#ifndef WAKE_OS_SNAPSHOT_H
#define WAKE_OS_SNAPSHOT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "lib/os/system.h"

/* Asks the system, so it never faults. */
bool wake_can_read(uintptr_t address, size_t size);

/* Whether the interrupted stack has no room for a signal frame. `context` may be NULL. */
bool wake_is_stack_overflow(int signal, const void *context);

uint64_t wake_snapshot_register(const void *context, int dwarf_number);

/* Makes the instruction that raised this signal run again, if the CPU has gone past it. */
void wake_snapshot_step_back(void *context, int signal, int code);

/* Copies the top of the stack, and says from where. Returns the size, a multiple of 8. */
size_t wake_snapshot_stack(const void *context, void *to, size_t most, uint64_t *address);

struct wake_snapshot_object {
    uint64_t base;       /* what the loader added to its addresses */
    uint64_t start, end; /* as loaded */
    uintptr_t name;      /* for wake_snapshot_path */
    uint32_t build_id_length;
    uint8_t build_id[32];
};

/* Visits the executable and then each library, until `visit` gives false. */
void wake_snapshot_objects(bool (*visit)(void *context, const struct wake_snapshot_object *object),
                           void *context);

enum { WAKE_SNAPSHOT_PATH_ROOM = 2 * WAKE_PATH_MAX };

/* Writes the object's path without a terminator, and returns its length; 0 if it is unknown. */
size_t wake_snapshot_path(const struct wake_snapshot_object *object,
                          char path[WAKE_SNAPSHOT_PATH_ROOM]);

#endif
