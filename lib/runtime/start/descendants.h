/* Passing a change of rules down to the children that have traces of their own: see part.h. */
#ifndef WAKE_RUNTIME_START_DESCENDANTS_H
#define WAKE_RUNTIME_START_DESCENDANTS_H

#include "lib/rules/apply_rules.h"
#include "lib/runtime/state/runtime.h"

/* Call it once the process's own trace has the rules. Needs the lock. */
void wake_descendants_apply_rules(struct wake_runtime *runtime, const struct wake_rules *batch);

#endif
