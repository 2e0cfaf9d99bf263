/*
 * Whether the program has called any of a few imported functions. With lazy binding the loader
 * fills in a function's address at its first call, so reading that slot tells.
 */
#ifndef WAKE_OS_LINUX_IMPORTED_CALL_H
#define WAKE_OS_LINUX_IMPORTED_CALL_H

#include <link.h>
#include <stdatomic.h>

#include "lib/os/sandbox.h"

enum { WAKE_IMPORTED_CALL_SLOTS = 3 };

struct wake_imported_call {
    struct {
        const uintptr_t *address;
        uintptr_t unbound; /* what it holds until the first call */
    } slots[WAKE_IMPORTED_CALL_SLOTS];
    _Atomic unsigned count;
    atomic_bool is_hidden; /* one of the functions has no slot that tells */
};

/* `program` is NULL for a library, whose slots may be unloaded. Needs the loader's lock. */
void wake_imported_call_add(struct wake_imported_call *call, const struct dl_phdr_info *program,
                            const char *name);
enum wake_evidence wake_imported_call_evidence(const struct wake_imported_call *call);

#endif
