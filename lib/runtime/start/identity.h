/* What the loader and the kernel know about this program. */
#ifndef WAKE_RUNTIME_START_IDENTITY_H
#define WAKE_RUNTIME_START_IDENTITY_H

#include "lib/runtime/state/runtime.h"

/* Gathered before the runtime's lock is taken, since constructors hold the loader's lock first. */
struct wake_loaded_objects {
    const char *object;      /* the path of the object asked about; "" for the program itself */
    uint64_t read_only_size; /* of all loaded objects: a bound on their site descriptions */
    const uint8_t *build_id; /* of the program */
    uint32_t build_id_length;
    bool may_have_other_copy; /* of this library, now or unloaded */
};

/* `address` lies in the object to be named; it may be NULL. */
void wake_list_loaded_objects(struct wake_loaded_objects *loaded, const void *address);

/* Writes and seals the identity of a new image. */
void wake_identity_write(struct wake_runtime *runtime, struct wake_image *image,
                         const struct wake_loaded_objects *loaded);

#endif
