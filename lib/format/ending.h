/* Who recorded last, which decides whether a trace has exited or died. */
#ifndef WAKE_FORMAT_ENDING_H
#define WAKE_FORMAT_ENDING_H

#include "lib/format/clock.h"

/* The last record in a writer's current chunk; zeros for what cannot be told. */
struct wake_instant wake_last_record(struct wake_image *image, uint32_t writer);

/* NULL if nothing has been recorded. */
const struct wake_writer *wake_last_writer(struct wake_image *image);

#endif
