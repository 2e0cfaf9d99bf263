/* Alternate stacks, on which the overflow of a thread's own stack can be recorded. */
#ifndef WAKE_OS_SIGNAL_STACK_H
#define WAKE_OS_SIGNAL_STACK_H

#include <stdbool.h>

/* Gives this thread an alternate stack if it has none. Maps one if `*stack` is NULL. */
void wake_give_signal_stack(void **stack);
/* Whether this thread is on its alternate stack, or that is unknown. */
bool wake_may_be_on_signal_stack(void);

/* These take the `context` of a struct wake_fault, in its handler. */

/* Whether the thread has an alternate stack that the program gave it. */
bool wake_has_own_signal_stack(const void *context);
/* Whether the handler runs on the alternate stack, and whether the interrupted code did. */
bool wake_handler_is_on_signal_stack(const void *context);
bool wake_fault_was_on_signal_stack(const void *context);
/* Whether the handler runs there, and another signal might not fit. */
bool wake_signal_stack_is_low(const void *context);

#endif
