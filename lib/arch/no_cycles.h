/* For a CPU whose header names no counter, in plain C. Records use the system's clock. */
#ifndef WAKE_ARCH_NO_CYCLES_H
#define WAKE_ARCH_NO_CYCLES_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

/* Linux's name for the counter as a clock source. */
#define WAKE_CYCLES_SOURCE ""

enum {
    WAKE_HAS_CYCLES = 0,
    WAKE_CYCLES_RUN_AHEAD = 0, /* whether wake_cycles may be read before earlier code has run */
};

/* The CPU's counter, as cheaply as it can be read. */
static inline uint64_t wake_cycles(void)
{
    return 0;
}

/* No later instruction starts until every earlier one has finished. */
static inline void wake_instruction_fence(void)
{
    atomic_thread_fence(memory_order_seq_cst);
}

/*
 * Swaps `value` for 0, in one step as this thread's signal handlers see it. False if it is not 0.
 */
static inline bool wake_claim_in_thread(_Atomic uintptr_t *word, uintptr_t value)
{
    uintptr_t none = 0;
    return atomic_compare_exchange_strong_explicit(word, &none, value, memory_order_relaxed,
                                                   memory_order_relaxed);
}

static inline uintptr_t wake_stack_pointer(void)
{
    return (uintptr_t)__builtin_frame_address(0);
}

#endif
