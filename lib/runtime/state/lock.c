#include "lib/runtime/state/lock.h"

#include "lib/os/lock.h"
#include "lib/os/process.h"

bool wake_lock(struct wake_runtime *runtime, struct wake_lock *lock)
{
    uint32_t tid = wake_own_tid();
    /* A wrapper of open or mmap that traces would otherwise wait for itself. */
    if (runtime->process->lock_holder == tid)
        return false;
    wake_interruptions_hold(&lock->before);
    wake_mutex_lock(&runtime->process->lock);
    runtime->process->lock_holder = tid;
    lock->held = runtime->process;
    return true;
}

void wake_unlock(struct wake_lock *lock)
{
    if (!lock->held)
        return;
    lock->held->lock_holder = 0;
    wake_mutex_unlock(&lock->held->lock);
    wake_interruptions_restore(&lock->before);
    lock->held = NULL;
}
