/* Only Linux records a crash, so the other systems take no signal. */
#include <errno.h>

#include "lib/os/signal_stack.h"
#include "lib/os/signals.h"
#include "lib/os/snapshot.h"

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-parameter"

void wake_give_signal_stack(void **stack)
{
}

int wake_signals_catch(const struct wake_fault_hooks *hooks, bool memory_faults)
{
    return -ENOTSUP;
}

void wake_signals_release(void)
{
}

bool wake_runtime_wants_faults(void)
{
    return false;
}

bool wake_may_dump_core(void)
{
    return false;
}

bool wake_is_stack_overflow(int signal, const void *context)
{
    return false;
}

uint64_t wake_snapshot_register(const void *context, int dwarf_number)
{
    return 0;
}

size_t wake_snapshot_stack(const void *context, void *to, size_t most, uint64_t *address)
{
    return 0;
}

void wake_snapshot_objects(bool (*visit)(void *context, const struct wake_snapshot_object *object),
                           void *context)
{
}

size_t wake_snapshot_path(const struct wake_snapshot_object *object,
                          char path[WAKE_SNAPSHOT_PATH_ROOM])
{
    return 0;
}

#pragma GCC diagnostic pop
