/*
 * What a process takes along to another trace: its sites, rules and settings, and nothing logged.
 */
#ifndef WAKE_RUNTIME_START_COPY_TRACE_H
#define WAKE_RUNTIME_START_COPY_TRACE_H

#include "lib/format/image.h"

/* How much further on the heap of `from` must lie in a trace of this geometry. May wrap around. */
uint64_t wake_heap_shift(const struct wake_geometry *to, const struct wake_image *from);

/* Every site keeps its id, and its offsets but for `shift`. Nobody else may be using `to` yet. */
bool wake_copy_sites(struct wake_image *to, struct wake_image *from, uint64_t shift);
/* Returns when `to` has the rules that `from` has at that moment. False if there is no room. */
bool wake_copy_rules(struct wake_image *to, struct wake_image *from);

#endif
