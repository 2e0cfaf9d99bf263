/*
 * One thread at a time changes an image's mappings. A wait for that ends with false after a
 * quarter of a second, so that no order of locks can stop the program.
 */
#ifndef WAKE_FORMAT_MAPPING_TURN_H
#define WAKE_FORMAT_MAPPING_TURN_H

#include "lib/format/image.h"
#include "lib/os/system.h"

struct wake_mapping_turn {
    struct wake_image *held; /* NULL if this thread had the turn already */
    bool is_uninterrupted;
    struct wake_interruptions before;
};
#define WAKE_SCOPED_TURN __attribute__((cleanup(wake_turn_end))) struct wake_mapping_turn
bool wake_turn_begin(struct wake_image *image, struct wake_mapping_turn *turn);
void wake_turn_end(struct wake_mapping_turn *turn);

/* Keeps other threads from their turn across a fork, so that the child knows every mapping. */
void wake_turn_before_fork(struct wake_image *image);
void wake_turn_after_fork(struct wake_image *image);

#endif
