/* The room that a trace takes in its file system. */
#ifndef WAKE_FORMAT_USAGE_H
#define WAKE_FORMAT_USAGE_H

#include "lib/format/image.h"

/* As far as its header tells, which needs no call to the system. */
uint64_t wake_bytes_written(const struct wake_header *header,
                            const struct wake_header_extra *extra);
/* `allocated` is what the file system says. Some count holes, and then the header decides. */
uint64_t wake_bytes_used(const struct wake_header *header, const struct wake_header_extra *extra,
                         uint64_t allocated);

/*
 * Thins the pool, as in thin.h, and notes what is left. `discard` says whether it freed the room.
 */
void wake_trace_thin(struct wake_image *image, uint64_t bytes,
                     bool (*discard)(struct wake_image *image, uint64_t from, uint64_t to));

#endif
