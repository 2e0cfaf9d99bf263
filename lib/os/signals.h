/* Seeing a fatal signal on its way to whatever the program had arranged for it. */
#ifndef WAKE_OS_SIGNALS_H
#define WAKE_OS_SIGNALS_H

#include <stdbool.h>
#include <stdint.h>

struct wake_fault {
    int signal, code;
    uint64_t address;    /* of the fault if `code` is positive, else the pid of the sender */
    bool handled;        /* it is about to go to the program's handler, which may recover */
    const void *context; /* for lib/os/snapshot.h. If NULL, `code` and `address` are unknown too */
};

/* Each runs in the thread that has the fault. */
struct wake_fault_hooks {
    bool (*record)(const struct wake_fault *fault); /* with all signals blocked; whether it did */
    void (*recovered)(void); /* the program's handler has dealt with the one that was recorded */
};

/* May be called again, but not by two threads at once. Memory faults are SIGSEGV and SIGBUS. */
int wake_signals_catch(const struct wake_fault_hooks *hooks, bool memory_faults);
/* Puts back the actions that it found. Alternate stacks stay: their threads still have them. */
void wake_signals_release(void);

/* Whether the program has a runtime that takes memory faults later, but only if nobody else has. */
bool wake_runtime_wants_faults(void);
bool wake_may_dump_core(void);

#endif
