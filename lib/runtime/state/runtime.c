#include "lib/runtime/state/runtime.h"

struct wake_runtime *_Atomic wake_the_runtime;

bool wake_may_grow(struct wake_runtime *runtime, uint64_t bytes)
{
    WAKE_KEEP_ERRNO;
    return wake_room_allows(&runtime->room, &runtime->image, bytes);
}
