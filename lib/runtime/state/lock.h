/*
 * The runtime's one lock. It guards all that is rare: loading, switching, a thread's first record.
 */
#ifndef WAKE_RUNTIME_STATE_LOCK_H
#define WAKE_RUNTIME_STATE_LOCK_H

#include "lib/runtime/state/runtime.h"

struct wake_lock {
    struct wake_process *held; /* NULL if this thread is inside the runtime already */
    struct wake_interruptions before;
};

/* Signals and cancellation wait while it is held, so handlers may take it too. */
#define WAKE_SCOPED_LOCK __attribute__((cleanup(wake_unlock))) struct wake_lock
bool wake_lock(struct wake_runtime *runtime, struct wake_lock *lock);
void wake_unlock(struct wake_lock *lock);

#endif
