/* Deadlines and limits, kept by the sites that they bear on so that no thread has to. */
#ifndef WAKE_RUNTIME_WRITE_GATE_H
#define WAKE_RUNTIME_WRITE_GATE_H

#include "lib/runtime/state/runtime.h"
#include "lib/runtime/write/site_cache.h"

/* Whether a call of a site whose switch says "ask first" goes ahead. Keeps errno. */
bool wake_gate_opens(struct wake_runtime *runtime, const _Atomic uint8_t *its_switch,
                     struct wake_place place);

#endif
