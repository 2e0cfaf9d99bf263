/*
 * An image starts with one mapping, from its header to the end of its pool. What lies beyond is
 * mapped when it is first needed, since mlockall counts even address space that nobody uses. Such
 * a window never moves and never goes, so a pointer into it stays good.
 *
 * Windows on a file overlap: each starts at the last page of the first mapping, and is at least
 * twice as long as the one before. Windows of private memory follow each other, and no
 * allocation lies in two.
 */
#ifndef WAKE_FORMAT_WINDOWS_H
#define WAKE_FORMAT_WINDOWS_H

#include "lib/format/image.h"
#include "lib/os/system.h"

/* For bytes that end beyond the first mapping. Safe in a signal handler, and keeps errno. */
void *wake_window_at(struct wake_image *image, uint64_t offset, uint64_t size);
/* Where the image's mappings end. */
uint64_t wake_windows_end(const struct wake_image *image);
bool wake_window_add(struct wake_image *image, struct wake_window window);
void wake_windows_unmap(struct wake_image *image);

/*
 * One thread at a time changes an image's mappings. A wait for that ends with false after a
 * quarter of a second, so that no order of locks can stop the program.
 */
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
