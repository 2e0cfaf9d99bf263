/* x86-64. generic.h says what each name means. */
#ifndef WAKE_ARCH_X86_64_H
#define WAKE_ARCH_X86_64_H

#include "lib/arch/arguments.h"

#define WAKE_CYCLES_SOURCE "tsc"

enum {
    WAKE_HAS_CYCLES = 1,
    WAKE_CYCLES_RUN_AHEAD = 1, /* by a cache miss; a fence doubles the cost */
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

static inline uintptr_t wake_stack_pointer(void)
{
    uintptr_t stack = 0;
    __asm__("mov %%rsp, %0" : "=r"(stack));
    return stack;
}

static inline int wake_register_word(int dwarf_number)
{
    /* rax, rdx, rcx, rbx, rsi, rdi, rbp, rsp, r8 to r15, rip */
    static const uint8_t words[] = {13, 12, 14, 11, 9, 8, 10, 15, 0, 1, 2, 3, 4, 5, 6, 7, 16};
    return words[dwarf_number];
}

static inline struct wake_arguments wake_arguments_of(va_list list)
{
    const char *saved = list->reg_save_area;
    return (struct wake_arguments){saved + list->gp_offset, saved + 48, saved + list->fp_offset,
                                   saved + 176, list->overflow_arg_area};
}

/* wake_emit itself. In C, merely being variadic costs a third of a quick record's instructions. */
#define WAKE_EMIT_ASSEMBLY                                              \
    __asm__(".pushsection .text.wake_emit,\"ax\",@progbits\n"           \
            ".p2align 5\n.globl wake_emit\n.type wake_emit,@function\n" \
            "wake_emit:\n.cfi_startproc\n"                              \
            "endbr64\n"                                                 \
            "movslq 4(%rdi),%rsi\n"                                     \
            "mov 4(%rdi,%rsi),%esi\n" /* the site's quick head */       \
            "test %esi,%esi\n"                                          \
            "jne wake_emit_words\n"                                     \
            "jmp wake_emit_any\n"                                       \
            ".cfi_endproc\n.size wake_emit,.-wake_emit\n.popsection")

#endif
