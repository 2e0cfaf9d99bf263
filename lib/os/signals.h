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

/* Runs in the thread that has the fault, with all signals blocked. */
typedef void wake_fault_recorder(const struct wake_fault *fault);

/* May be called again, but not by two threads at once. */
int wake_signals_catch(wake_fault_recorder *recorder);
/* Puts back the actions that it found. Alternate stacks stay: their threads still have them. */
void wake_signals_release(void);

/* Gives this thread an alternate stack if it has none. Maps one if `*stack` is NULL. */
void wake_give_signal_stack(void **stack);
/* Whether this thread is on its alternate stack, or that is unknown. */
bool wake_may_be_on_signal_stack(void);

#endif
