#include "lib/runtime/print/sinks.h"

#include "lib/os/callback.h"
#include "lib/os/clock.h"
#include "lib/os/lock.h"
#include "lib/os/signal_stack.h"
#include "lib/runtime/state/lock.h"

enum {
    EVENT_SINKS_MAX = 16,
    SINK_POLL_MS = 20,
    /* Where the system hides a jump out of a sink, a thread that is inside for so long has left. */
    HIDDEN_EXIT_SECONDS = 10,
};

static void leave_sink(struct wake_runtime *runtime, struct wake_thread *thread, int slot)
{
    thread->in_sink = 0;
    wake_receiver_release(runtime, slot);
}

static void enter_sink(void *argument)
{
    const struct wake_sink_call *call = argument;
    const struct wake_receiver *sink = &call->runtime->output->slots[call->slot];
    const struct wake_event *event = call->event;
    if (sink->role == WAKE_ROLE_LINE_SINK)
        ((wake_sink_fn *)sink->function)(sink->data, event->level, event->message, event->length);
    else
        ((wake_event_fn *)sink->function)(sink->data, event);
}

static void abandon_sink(void *argument)
{
    WAKE_KEEP_ERRNO;
    const struct wake_sink_call *call = argument;
    leave_sink(call->runtime, call->thread, call->slot);
    for (size_t i = 0; i < sizeof call->buffers / sizeof call->buffers[0]; i++)
        wake_buffer_free(call->buffers[i]);
}

void wake_sink_run(struct wake_sink_call *call)
{
    call->thread->sink_stack = (uintptr_t)__builtin_frame_address(0);
    call->thread->in_sink = (uint8_t)(call->slot + 1);
    wake_run_callback(enter_sink, abandon_sink, call);
    leave_sink(call->runtime, call->thread, call->slot);
}

bool wake_inside_sink(struct wake_runtime *runtime, struct wake_thread *thread)
{
    /* A call that is no deeper on the same stack proves that the sink was left. */
    if (thread->in_sink && !wake_sees_callbacks_leave() &&
        (uintptr_t)__builtin_frame_address(0) >= thread->sink_stack &&
        !wake_may_be_on_signal_stack())
        leave_sink(runtime, thread, thread->in_sink - 1);
    return thread->in_sink;
}

/* Slots that other threads may still be inside, and what each held at the time. */
struct retired_sinks {
    uint32_t slots;
    uint32_t generations[WAKE_RECEIVERS];
};

static void note_retired_sink(struct retired_sinks *retired, const struct wake_output *output,
                              int slot)
{
    retired->slots |= UINT32_C(1) << slot;
    retired->generations[slot] = output->slots[slot].generation;
}

static void wait_for_sink(struct wake_runtime *runtime, int slot, uint32_t generation, bool inside)
{
    struct wake_printing *printing = &runtime->process->printing;
    uint64_t start = wake_monotonic_ns();
    for (;;) {
        uint32_t users = printing->users[slot];
        if (users <= (inside ? printing->waiting_inside[slot] : 0) ||
            runtime->output->slots[slot].generation != generation)
            return;
        if (!wake_sees_callbacks_leave() &&
            wake_monotonic_ns() - start > HIDDEN_EXIT_SECONDS * WAKE_NS_PER_S)
            return;
        wake_word_wait(&printing->users[slot], users, SINK_POLL_MS);
    }
}

/*
 * A caller that is inside a sink does not wait for itself, nor for others that wait from inside a
 * sink: two sinks that remove each other would wait for ever.
 */
static void wait_for_sinks(struct wake_runtime *runtime, const struct retired_sinks *retired,
                           int own_slot)
{
    _Atomic uint32_t *waiting = runtime->process->printing.waiting_inside;
    bool inside = own_slot != WAKE_NO_RECEIVER;
    if (!retired->slots)
        return;
    if (inside)
        waiting[own_slot]++;
    for (int slot = 0; slot < WAKE_RECEIVERS; slot++)
        if (retired->slots >> slot & 1)
            wait_for_sink(runtime, slot, retired->generations[slot], inside);
    if (inside)
        waiting[own_slot]--;
}

static int slot_of_own_sink(struct wake_runtime *runtime)
{
    /* A thread that has not traced through the only copy of the library is in no sink. */
    struct wake_thread *thread = runtime->copies_ever > 1 ? wake_own_thread() : wake_this_thread;
    return thread && wake_inside_sink(runtime, thread) ? thread->in_sink - 1 : WAKE_NO_RECEIVER;
}

/* For `why`. */
static void publish_sinks(struct wake_runtime *runtime)
{
    const struct wake_output *output = runtime->output;
    unsigned level = 0;
    for (int slot = 0; slot < WAKE_RECEIVERS; slot++)
        if (output->live[WAKE_ROLE_EVENT_SINK] >> slot & 1 && output->slots[slot].level > level)
            level = output->slots[slot].level;
    runtime->image.header->has_sink = (output->live[WAKE_ROLE_LINE_SINK] ? WAKE_HAS_LINE_SINK : 0) |
                                      level << WAKE_SINK_LEVEL_SHIFT;
}

/*
 * A caller from outside also waits for a sink that another thread has just unset. One from inside
 * does not: that other thread is waiting for it.
 */
static void retire_sinks(struct wake_runtime *runtime, struct retired_sinks *retired,
                         const struct wake_receiver *wanted, int own_slot)
{
    const struct wake_output *output = runtime->output;
    for (int slot = 0; slot < WAKE_RECEIVERS; slot++) {
        const struct wake_receiver *sink = &output->slots[slot];
        bool matches = sink->role == wanted->role &&
                       (sink->role == WAKE_ROLE_LINE_SINK ||
                        (sink->function == wanted->function && sink->data == wanted->data));
        if (matches && (own_slot == WAKE_NO_RECEIVER || output->live[sink->role] >> slot & 1))
            note_retired_sink(retired, output, slot);
    }
}

/* False while threads that are slow to leave old sinks hold every slot. */
static bool replace_line_sink(struct wake_runtime *runtime, wake_sink_fn *function, void *context,
                              struct retired_sinks *retired, int own_slot)
{
    WAKE_SCOPED_LOCK lock = {0};
    if (!wake_lock(runtime, &lock))
        return true;
    int slot = wake_receiver_vacant(runtime);
    if (function && slot == WAKE_NO_RECEIVER)
        return false;
    retire_sinks(runtime, retired, &(struct wake_receiver){.role = WAKE_ROLE_LINE_SINK}, own_slot);
    if (function)
        wake_receiver_install(runtime, slot, WAKE_ROLE_LINE_SINK, (void (*)(void))function,
                              context);
    else
        runtime->output->live[WAKE_ROLE_LINE_SINK] = 0;
    publish_sinks(runtime);
    return true;
}

void wake_sinks_set(struct wake_runtime *runtime, wake_sink_fn *function, void *context)
{
    struct retired_sinks retired = {0};
    int own_slot = slot_of_own_sink(runtime);
    while (!replace_line_sink(runtime, function, context, &retired, own_slot))
        wake_sleep_ms(1);
    wait_for_sinks(runtime, &retired, own_slot);
}

static int find_event_sink(const struct wake_output *output, wake_event_fn *function, void *context)
{
    for (int slot = 0; slot < WAKE_RECEIVERS; slot++)
        if (output->live[WAKE_ROLE_EVENT_SINK] >> slot & 1 &&
            output->slots[slot].function == (void (*)(void))function &&
            output->slots[slot].data == context)
            return slot;
    return WAKE_NO_RECEIVER;
}

/* For __builtin_popcount, a DLL of MinGW's would need the compiler's own DLL. */
static unsigned count_event_sinks(const struct wake_output *output)
{
    unsigned count = 0;
    for (uint32_t left = output->live[WAKE_ROLE_EVENT_SINK]; left; left &= left - 1)
        count++;
    return count;
}

int wake_sinks_add(struct wake_runtime *runtime, int level, wake_event_fn *function, void *context)
{
    struct wake_output *output = runtime->output;
    WAKE_SCOPED_LOCK lock = {0};
    if (!function || level < WAKE_LEVEL_ERROR || level > WAKE_LEVEL_TRACE)
        return -EINVAL;
    if (!wake_lock(runtime, &lock))
        return -EDEADLK;
    int slot = find_event_sink(output, function, context);
    bool is_new = slot == WAKE_NO_RECEIVER;
    if (is_new && count_event_sinks(output) < EVENT_SINKS_MAX)
        slot = wake_receiver_vacant(runtime);
    if (slot == WAKE_NO_RECEIVER)
        return -ENOSPC;
    output->slots[slot].level = (unsigned)level;
    if (is_new)
        wake_receiver_install(runtime, slot, WAKE_ROLE_EVENT_SINK, (void (*)(void))function,
                              context);
    publish_sinks(runtime);
    return 0;
}

static int unlist_event_sink(struct wake_runtime *runtime, wake_event_fn *function, void *context,
                             struct retired_sinks *retired, int own_slot)
{
    WAKE_SCOPED_LOCK lock = {0};
    if (!wake_lock(runtime, &lock))
        return -EDEADLK;
    struct wake_receiver wanted = {
        .role = WAKE_ROLE_EVENT_SINK, .function = (void (*)(void))function, .data = context};
    retire_sinks(runtime, retired, &wanted, own_slot);
    int slot = find_event_sink(runtime->output, function, context);
    if (slot == WAKE_NO_RECEIVER)
        return -ENOENT;
    runtime->output->live[WAKE_ROLE_EVENT_SINK] &= ~(UINT32_C(1) << slot);
    publish_sinks(runtime);
    return 0;
}

int wake_sinks_remove(struct wake_runtime *runtime, wake_event_fn *function, void *context)
{
    struct retired_sinks retired = {0};
    int own_slot = slot_of_own_sink(runtime);
    int result = unlist_event_sink(runtime, function, context, &retired, own_slot);
    wait_for_sinks(runtime, &retired, own_slot);
    return result;
}
