/* How the image lies in this process's memory. All of these need the lock. */
#ifndef WAKE_RUNTIME_START_MAPPING_H
#define WAKE_RUNTIME_START_MAPPING_H

#include "lib/runtime/state/runtime.h"

/* Maps the file or the memory that `fd` names, and commits its header. 0 or a negative errno. */
int wake_map_image(struct wake_image *image, int fd);
void wake_unmap_image(struct wake_image *image);

/*
 * Each makes `fresh`, which maps `fd` and holds a copy of the sites, the runtime's image. Pointers
 * into the old heap stay good, for threads may be using them. The first keeps every address, and
 * needs equal geometries. The second leaves private memory, whose heap lies `shift` bytes further
 * on in `fresh`. Each gives 0 or a negative errno.
 */
int wake_map_replace(struct wake_runtime *runtime, struct wake_image *fresh, int fd);
int wake_map_relocate(struct wake_runtime *runtime, struct wake_image *fresh, int fd,
                      uint64_t shift);

/* Shows part of the trace at `address` too. */
bool wake_map_alias(struct wake_runtime *runtime, void *address, uint64_t offset, size_t size);

#endif
