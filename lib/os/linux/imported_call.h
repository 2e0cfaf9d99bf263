/*
 * Whether the program has called an imported function. With lazy binding the loader
 * fills in a function's address at its first call, so reading that slot tells.
 */
#ifndef WAKE_OS_LINUX_IMPORTED_CALL_H
#define WAKE_OS_LINUX_IMPORTED_CALL_H

#include <link.h>
#include <stdatomic.h>
#include <stdbool.h>

struct wake_imported_call {
    const uintptr_t *_Atomic slot;
    uintptr_t unbound;     /* what the slot holds until the first call */
    atomic_bool is_hidden; /* a caller has no slot that tells */
};

/* `program` is NULL for a library, whose slots may be unloaded. Needs the loader's lock. */
void wake_imported_call_add(struct wake_imported_call *call, const struct dl_phdr_info *program,
                            const char *name);
bool wake_imported_call_may_have_run(const struct wake_imported_call *call);

#endif
