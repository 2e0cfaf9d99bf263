/*
 * A privileged process gives each child a trace of its own, in the same run. It has to happen at
 * the fork: a child that has dropped its privileges can no longer make a file, and one page of its
 * parent's trace would let it map all the rest.
 *
 * No change of rules is missed. The child names its trace and then reads its parent's rules once
 * more, while the command changes the parent's rules and then lists the traces once more.
 */
#ifndef WAKE_RUNTIME_START_PART_H
#define WAKE_RUNTIME_START_PART_H

#include "lib/runtime/state/runtime.h"

/* In a child of fork, before any of it runs. Needs the lock. */
void wake_part_from_parent(struct wake_runtime *runtime);

#endif
