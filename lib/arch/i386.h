/* 32-bit x86. generic.h says what each name means. */
#ifndef WAKE_ARCH_I386_H
#define WAKE_ARCH_I386_H

#include <stdint.h>

/* Without SSE2 there is no fence, so the counter is only read for a 64-bit program's trace. */
#ifdef __SSE2__
#define WAKE_CYCLES_SOURCE "tsc"
enum { WAKE_HAS_CYCLES = 1, WAKE_CYCLES_RUN_AHEAD = 1 };
#else
#define WAKE_CYCLES_SOURCE ""
enum { WAKE_HAS_CYCLES = 0, WAKE_CYCLES_RUN_AHEAD = 0 };
#endif

enum {
    WAKE_ELF_MACHINE = 3,
    WAKE_REGISTER_COUNT = 9,
    WAKE_REGISTER_SP = 4,
    WAKE_REGISTER_PC = 8,
};

static inline uint64_t wake_cycles(void)
{
    return __builtin_ia32_rdtsc();
}

static inline void wake_instruction_fence(void)
{
    if (WAKE_HAS_CYCLES)
        __asm__ __volatile__("lfence" ::: "memory");
}

/* One instruction is enough, so it needs no lock prefix. */
static inline bool wake_claim_in_thread(_Atomic uintptr_t *word, uintptr_t value)
{
    uintptr_t held = 0;
    __asm__ __volatile__("cmpxchg {%2,%0|%0,%2}"
                         : "+m"(*(uintptr_t *)word), "+a"(held)
                         : "r"(value));
    return held == 0;
}

static inline uintptr_t wake_stack_pointer(void)
{
    uintptr_t stack = 0;
    __asm__("{mov %%esp, %0|mov %0, esp}" : "=r"(stack));
    return stack;
}

static inline int wake_register_word(int dwarf_number)
{
    /* eax, ecx, edx, ebx, esp, ebp, esi, edi, eip */
    static const uint8_t words[] = {11, 10, 9, 8, 7, 6, 5, 4, 14};
    return words[dwarf_number];
}

static inline unsigned wake_system_call_bytes(const uintptr_t *words)
{
    (void)words;
    return 2;
}

#endif
