/* The return addresses on a thread's stack, through libdw. */
#ifndef WAKE_TOOL_UNWIND_UNWIND_H
#define WAKE_TOOL_UNWIND_UNWIND_H

#include "tool/unwind/modules.h"

/* Calls from one address, one inside the other. */
struct frame {
    uint64_t pc;
    bool interrupted; /* `pc` is the instruction itself, not the one to return to */
    uint64_t count;
};

/* Innermost first. All zero is an empty stack. */
struct stack {
    struct frame *frames;
    size_t count, capacity;
    bool incomplete;
};

/* Close the modules first: libdw uses the unwinder until then. */
struct unwinder *unwinder_open(struct modules *modules, uint32_t machine);
void unwinder_close(struct unwinder *unwinder);

/* The modules must fit the snapshot. The caller frees `frames`. */
struct stack unwinder_stack(struct unwinder *unwinder, const struct process_snapshot *snapshot,
                            const struct snapshot_thread *thread);

#endif
