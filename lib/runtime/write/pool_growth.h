/* The pool gets its pages as it fills. It is frozen for as long as its file system has none. */
#ifndef WAKE_RUNTIME_WRITE_POOL_GROWTH_H
#define WAKE_RUNTIME_WRITE_POOL_GROWTH_H

#include "lib/runtime/state/runtime.h"

/* Tries to have `units` in use, and the reserve behind them. Returns how many there are. */
uint32_t wake_pool_grow_to(struct wake_runtime *runtime, uint32_t units);

/* Takes in new parts. Lets a frozen pool try again, if its last try was a while ago. */
void wake_pool_thaw(struct wake_runtime *runtime);

#endif
