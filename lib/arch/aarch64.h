/* arm64. generic.h says what each name means. */
#ifndef WAKE_ARCH_AARCH64_H
#define WAKE_ARCH_AARCH64_H

#include <stdint.h>

#define WAKE_CYCLES_SOURCE "arch_sys_counter"

enum {
    WAKE_HAS_CYCLES = 1,
    WAKE_CYCLES_RUN_AHEAD = 0,
    WAKE_ELF_MACHINE = 183,
    WAKE_REGISTER_COUNT = 32,
    WAKE_REGISTER_SP = 31,
    WAKE_REGISTER_PC = 32,
};

static inline uint64_t wake_cycles(void)
{
    uint64_t cycles = 0;
    /* Without the barrier the read may run far ahead of the code before it. */
    __asm__ __volatile__("isb\nmrs %0, cntvct_el0" : "=r"(cycles));
    return cycles;
}

static inline void wake_instruction_fence(void)
{
    __asm__ __volatile__("isb" ::: "memory");
}

static inline bool wake_claim_in_thread(_Atomic uintptr_t *word, uintptr_t value)
{
    uintptr_t none = 0;
    return atomic_compare_exchange_strong_explicit(word, &none, value, memory_order_relaxed,
                                                   memory_order_relaxed);
}

static inline uintptr_t wake_stack_pointer(void)
{
    uintptr_t stack = 0;
    __asm__("mov %0, sp" : "=r"(stack));
    return stack;
}

static inline int wake_register_word(int dwarf_number)
{
    return 1 + dwarf_number; /* the fault's address comes first */
}

static inline unsigned wake_system_call_bytes(const uintptr_t *words)
{
    (void)words;
    return 4;
}

#endif
