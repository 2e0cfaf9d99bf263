/* The traces of living children that could not reach their folder, and so lie in memory. */
#ifndef WAKE_TOOL_SYSTEM_UNNAMED_TRACES_H
#define WAKE_TOOL_SYSTEM_UNNAMED_TRACES_H

#include <stdint.h>

/* Calls `visit` with a path to each that is part of this run. One may come more than once. */
void unnamed_traces_each(uint64_t run_id, void (*visit)(void *context, const char *path),
                         void *context);

#endif
