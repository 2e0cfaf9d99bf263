/* The part of a trace's header that says which program wrote it. */
#ifndef WAKE_RUNTIME_START_IDENTITY_H
#define WAKE_RUNTIME_START_IDENTITY_H

#include "lib/os/loaded_objects.h"
#include "lib/runtime/state/runtime.h"

/* Writes and seals the identity of a new image. */
void wake_identity_write(struct wake_runtime *runtime, struct wake_image *image,
                         const struct wake_loaded_objects *loaded);
/* The same for a child that parts from the runtime's image. It asks the system for nothing. */
void wake_identity_inherit(struct wake_runtime *runtime, struct wake_image *image);

#endif
