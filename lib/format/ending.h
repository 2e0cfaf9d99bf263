/* What a trace recorded last, and what it lost last. */
#ifndef WAKE_FORMAT_ENDING_H
#define WAKE_FORMAT_ENDING_H

#include "lib/format/clock.h"

/* The last record in a writer's current chunk; zeros for what cannot be told. */
struct wake_instant wake_last_record(struct wake_image *image, uint32_t writer);

/* The same for the chunk that begins at this unit. */
struct wake_instant wake_last_record_in(struct wake_image *image, uint32_t index);

/* Comes before the unit at `index`, which has this state, is taken from its chunk. */
void wake_note_overwrite(struct wake_image *image, uint32_t index, uint64_t state);

/* Counts a record that found no chunk. */
void wake_note_drop(struct wake_image *image);

/* NULL if nothing has been recorded. */
const struct wake_writer *wake_last_writer(struct wake_image *image);

/* The site of the last record, and in the other bits a hash of its arguments. Never 0. */
uint64_t wake_last_words(struct wake_image *image);
#define WAKE_LAST_SITE_MASK UINT64_C(0xffffffff)

#endif
