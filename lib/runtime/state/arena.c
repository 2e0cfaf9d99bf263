#include "lib/runtime/state/arena.h"

#include "lib/os/memory.h"

enum { ARENA_STEP = 64 * 1024 };

void *wake_allocate(struct wake_runtime *runtime, size_t size)
{
    size = wake_round_up(size, 16);
    if (size > ARENA_STEP / 2)
        return wake_map_pages(size);
    if (size > runtime->arena_left) {
        char *pages = wake_map_pages(ARENA_STEP);
        if (!pages)
            return NULL;
        /* In this order, a child forked between the stores finds no room, not wrong room. */
        runtime->arena_left = 0;
        atomic_signal_fence(memory_order_seq_cst);
        runtime->arena = pages;
        atomic_signal_fence(memory_order_seq_cst);
        runtime->arena_left = ARENA_STEP;
    }
    runtime->arena_left -= size;
    return runtime->arena + runtime->arena_left;
}
