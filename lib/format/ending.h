/* What a trace recorded last. */
#ifndef WAKE_FORMAT_ENDING_H
#define WAKE_FORMAT_ENDING_H

#include "lib/format/clock.h"

/* The last record in a writer's current chunk; zeros for what cannot be told. */
struct wake_instant wake_last_record(struct wake_image *image, uint32_t writer);

/* NULL if nothing has been recorded. */
const struct wake_writer *wake_last_writer(struct wake_image *image);

/* The site of the last record, and in the other bits a hash of its arguments. Never 0. */
uint64_t wake_last_words(struct wake_image *image);
#define WAKE_LAST_SITE_MASK UINT64_C(0xffffffff)

#endif
