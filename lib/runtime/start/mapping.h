/* How the image lies in this process's memory. All of these need the lock. */
#ifndef WAKE_RUNTIME_START_MAPPING_H
#define WAKE_RUNTIME_START_MAPPING_H

#include "lib/runtime/state/runtime.h"

/* Maps the file, or private memory if `fd` is -1, and commits its header. 0 or a negative errno. */
int wake_map_image(struct wake_image *image, int fd);
void wake_unmap_image(struct wake_image *image);

/* Puts another file of the same geometry in the image's place, while threads may be using it. */
int wake_map_replace(struct wake_image *image, int fd);

/* Makes core dumps hold the trace. Failing is harmless. */
void wake_map_for_cores(struct wake_image *image, int fd);

/* Shows part of the trace at `address` too. */
bool wake_map_alias(struct wake_runtime *runtime, void *address, uint64_t offset, size_t size);

#endif
