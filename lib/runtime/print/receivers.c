#include "lib/runtime/print/receivers.h"

#include "lib/os/lock.h"
#include "lib/os/memory.h"
#include "lib/runtime/state/lock.h"

static bool receiver_is_live(const struct wake_output *output, enum wake_role role, int slot)
{
    return output->live[role] >> slot & 1;
}

static bool receiver_is_unused(const struct wake_runtime *runtime, int slot)
{
    const struct wake_output *output = runtime->output;
    return !receiver_is_live(output, output->slots[slot].role, slot) &&
           !runtime->process->printing.users[slot];
}

static void free_unused_receivers(struct wake_runtime *runtime)
{
    for (int slot = 0; slot < WAKE_RECEIVERS; slot++) {
        struct wake_receiver *receiver = &runtime->output->slots[slot];
        if (receiver->function || !receiver->data || !receiver_is_unused(runtime, slot))
            continue;
        if (receiver->role == WAKE_ROLE_DESTINATIONS)
            wake_destinations_close(receiver->data);
        else
            wake_unmap(receiver->data, sizeof(struct wake_chosen_format));
        receiver->data = NULL;
    }
}

__attribute__((noinline)) static void leave_retired_receiver(struct wake_runtime *runtime, int slot)
{
    WAKE_SCOPED_LOCK lock = {0};
    wake_word_notify(&runtime->process->printing.users[slot]);
    if (wake_lock(runtime, &lock))
        free_unused_receivers(runtime);
}

void wake_receiver_release(struct wake_runtime *runtime, int slot)
{
    _Atomic uint32_t *users = &runtime->process->printing.users[slot];
    /* It is 0 already in a child that was forked inside a sink. */
    for (uint32_t count = *users; count && !atomic_compare_exchange_weak(users, &count, count - 1);)
        continue;
    for (enum wake_role role = 0; role < WAKE_ROLES; role++)
        if (receiver_is_live(runtime->output, role, slot))
            return;
    leave_retired_receiver(runtime, slot);
}

bool wake_receiver_hold(struct wake_runtime *runtime, enum wake_role role, int slot)
{
    runtime->process->printing.users[slot]++;
    if (receiver_is_live(runtime->output, role, slot))
        return true;
    wake_receiver_release(runtime, slot);
    return false;
}

int wake_receiver_hold_only(struct wake_runtime *runtime, enum wake_role role)
{
    for (uint32_t live; (live = runtime->output->live[role]);)
        if (wake_receiver_hold(runtime, role, __builtin_ctz(live)))
            return __builtin_ctz(live);
    return WAKE_NO_RECEIVER;
}

int wake_receiver_vacant(struct wake_runtime *runtime)
{
    free_unused_receivers(runtime);
    for (int slot = 0; slot < WAKE_RECEIVERS; slot++) {
        const struct wake_receiver *receiver = &runtime->output->slots[slot];
        if ((receiver->function || !receiver->data) && receiver_is_unused(runtime, slot))
            return slot;
    }
    return WAKE_NO_RECEIVER;
}

void *wake_receiver_current(struct wake_runtime *runtime, enum wake_role role)
{
    uint32_t live = runtime->output->live[role];
    return live ? runtime->output->slots[__builtin_ctz(live)].data : NULL;
}

void wake_receiver_install(struct wake_runtime *runtime, int slot, enum wake_role role,
                           void (*function)(void), void *data)
{
    struct wake_output *output = runtime->output;
    struct wake_receiver *receiver = &output->slots[slot];
    receiver->role = role;
    receiver->function = function;
    receiver->data = data;
    receiver->generation++;
    uint32_t others = role == WAKE_ROLE_EVENT_SINK ? output->live[role] : 0;
    output->live[role] = others | UINT32_C(1) << slot;
    free_unused_receivers(runtime);
}
