/* How each copy of the library comes by the state that all of them share. */
#ifndef WAKE_RUNTIME_START_JOIN_H
#define WAKE_RUNTIME_START_JOIN_H

#include "lib/runtime/state/runtime.h"

/* Finds or makes the state, which has no image at first. NULL only if memory is short. */
struct wake_runtime *wake_runtime_join(bool may_have_other_copy);

#endif
