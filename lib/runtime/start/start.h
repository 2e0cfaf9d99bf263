/* When a process gets a trace: at its first active object, at wake_start and at wake_detach. */
#ifndef WAKE_RUNTIME_START_START_H
#define WAKE_RUNTIME_START_START_H

#include "lib/runtime/start/objects.h"

/*
 * Starts the runtime if need be, and adds an object's sites unless `sections` is NULL. Where no
 * file can be made it warns once, and the program goes on with records that only a core shows. NULL
 * if even that is impossible.
 */
struct wake_runtime *wake_runtime_start(const struct wake_sections *sections, bool passive);

/* For callers that may have no sites, and so no constructor: another language's, say. */
static inline struct wake_runtime *wake_started_runtime(void)
{
    struct wake_runtime *runtime = wake_the_runtime;
    return runtime ? runtime : wake_runtime_start(NULL, false);
}

/* As wake_start. */
int wake_runtime_start_trace(struct wake_runtime *runtime, const char *folder, uint64_t size);

/* Moves a forked child to a trace of its own. 0 or a negative errno. */
int wake_runtime_detach(struct wake_runtime *runtime);

#endif
