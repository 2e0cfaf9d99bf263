#include "lib/runtime/state/runtime.h"

#include "lib/os/new_file.h"

struct wake_runtime *_Atomic wake_the_runtime;

bool wake_may_grow(const struct wake_runtime *runtime, uint64_t bytes)
{
    return !runtime->has_file || wake_file_has_room(runtime->path, bytes);
}
