/* x86-64. generic.h says what each name means. */
#ifndef WAKE_ARCH_X86_64_H
#define WAKE_ARCH_X86_64_H

#include <stdint.h>

#define WAKE_CYCLES_SOURCE "tsc"

enum {
    WAKE_HAS_CYCLES = 1,
    WAKE_CYCLES_RUN_AHEAD = 1, /* by a cache miss */
    WAKE_ELF_MACHINE = 62,
    WAKE_REGISTER_COUNT = 17,
    WAKE_REGISTER_SP = 7,
    WAKE_REGISTER_PC = 16,
};

static inline uint64_t wake_cycles(void)
{
    return __builtin_ia32_rdtsc();
}

static inline void wake_instruction_fence(void)
{
    __asm__ __volatile__("lfence" ::: "memory");
}

/* One instruction is enough, so it needs no lock prefix. */
static inline bool wake_claim_in_thread(_Atomic uintptr_t *word, uintptr_t value)
{
    uintptr_t none = 0;
    bool claimed = false;
    __asm__ __volatile__("cmpxchg {%3,%1|%1,%3}"
                         : "=@ccz"(claimed), "+m"(*(uintptr_t *)word), "+a"(none)
                         : "r"(value));
    return claimed;
}

__extension__ register uintptr_t wake_stack_register __asm__("rsp");

static inline uintptr_t wake_stack_pointer(void)
{
    return wake_stack_register;
}

static inline int wake_register_word(int dwarf_number)
{
    /* rax, rdx, rcx, rbx, rsi, rdi, rbp, rsp, r8 to r15, rip */
    static const uint8_t words[] = {13, 12, 14, 11, 9, 8, 10, 15, 0, 1, 2, 3, 4, 5, 6, 7, 16};
    return words[dwarf_number];
}

static inline unsigned wake_system_call_bytes(const uintptr_t *words)
{
    (void)words;
    return 2;
}

#endif
