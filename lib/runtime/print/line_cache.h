/*
 * What a thread's printed lines have in common: most of the stamp, and each site's label and plan.
 */
#ifndef WAKE_RUNTIME_PRINT_LINE_CACHE_H
#define WAKE_RUNTIME_PRINT_LINE_CACHE_H

#include "lib/printf/line.h"
#include "lib/runtime/state/thread.h"

/* Appends the usual line. `site_id` is 0 for a site that has none. Safe in signal handlers. */
void wake_render_cached_line(struct wake_buffer *out, struct wake_thread *thread,
                             const struct wake_entry *entry, uint32_t site_id);

#endif
