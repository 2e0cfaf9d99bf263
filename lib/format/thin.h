/* Making an ended trace small, with the evidence left in it. */
#ifndef WAKE_FORMAT_THIN_H
#define WAKE_FORMAT_THIN_H

#include "lib/format/image.h"

/* Is given whole pages, as offsets in the file, that are no longer needed. */
typedef void wake_discard_fn(void *context, uint64_t from, uint64_t to);

/*
 * Drops all chunks but those with each writer's last records, the latest errors and warnings, and
 * the last records of rare sites, as far as the last two fit in `bytes` each. What goes is counted
 * as lost. `image` must be writable. Threads may still be recording, but the pool never gets that
 * room back. A format 1 trace is left as it is.
 */
void wake_pool_thin(struct wake_image *image, uint64_t bytes, wake_discard_fn *discard,
                    void *context);

#endif
