/*
 * An image starts with one mapping, from its header to the end of its pool. What lies beyond is
 * mapped when it is first needed, since mlockall counts even address space that nobody uses. Such
 * a window never moves and never goes, so a pointer into it stays good.
 *
 * Windows on a file overlap: each starts at the last page of the first mapping, and is at least
 * twice as long as the one before. Windows of private memory follow each other, and no
 * allocation lies in two.
 */
#ifndef WAKE_FORMAT_IMAGE_WINDOWS_H
#define WAKE_FORMAT_IMAGE_WINDOWS_H

#include "lib/format/image.h"
#include "lib/os/system.h"

/* For bytes that end beyond the first mapping. Safe in a signal handler, and keeps errno. */
void *wake_window_at(struct wake_image *image, uint64_t offset, uint64_t size);
/* Where the image's mappings end. */
uint64_t wake_windows_end(const struct wake_image *image);
bool wake_window_add(struct wake_image *image, struct wake_window window);
void wake_windows_unmap(struct wake_image *image);

#endif
