/* Takes a record to the outputs and sinks. Safe from threads and signal handlers. */
#ifndef WAKE_RUNTIME_PRINT_PRINT_H
#define WAKE_RUNTIME_PRINT_PRINT_H

#include "lib/printf/line.h"
#include "lib/runtime/state/thread.h"

/*
 * `flags` and `site_id` are the site's. A sink may throw or jump past the caller, so `payload`,
 * which holds that of `entry`, is freed then. Inside a sink it does nothing. May change errno.
 */
void wake_print(struct wake_runtime *runtime, struct wake_thread *thread,
                const struct wake_entry *entry, unsigned flags, uint32_t site_id,
                struct wake_buffer *payload);

#endif
