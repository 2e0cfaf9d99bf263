/* The program's own functions as receivers: how they are called, and how they are given up. */
#ifndef WAKE_RUNTIME_PRINT_SINKS_H
#define WAKE_RUNTIME_PRINT_SINKS_H

#include "lib/runtime/print/receivers.h"
#include "lib/runtime/state/public.h"
#include "lib/runtime/state/thread.h"

struct wake_sink_call {
    struct wake_runtime *runtime;
    struct wake_thread *thread;
    const struct wake_event *event; /* for a line sink its message is the line */
    struct wake_buffer *buffers[2]; /* of the callers; freed if the sink does not return */
    int slot;                       /* held */
};

/* Releases the slot, however the sink is left. */
void wake_sink_run(struct wake_sink_call *call);

/* Whether the caller runs inside a sink. */
bool wake_inside_sink(struct wake_runtime *runtime, struct wake_thread *thread);

/* As the public functions. Those that unset a sink return when no other thread is inside it. */
void wake_sinks_set(struct wake_runtime *runtime, wake_sink_fn *function, void *context);
int wake_sinks_add(struct wake_runtime *runtime, int level, wake_event_fn *function, void *context);
int wake_sinks_remove(struct wake_runtime *runtime, wake_event_fn *function, void *context);

#endif
