/* 64-bit RISC-V. generic.h says what each name means. */
#ifndef WAKE_ARCH_RISCV64_H
#define WAKE_ARCH_RISCV64_H

#include <stdint.h>

enum {
    WAKE_ELF_MACHINE = 243,
    WAKE_REGISTER_COUNT = 32,
    WAKE_REGISTER_SP = 2,
    WAKE_REGISTER_PC = 32,
};

static inline int wake_register_word(int dwarf_number)
{
    /* The pc takes the place of x0, which is always zero. */
    return dwarf_number ? dwarf_number % WAKE_REGISTER_PC : -1;
}

static inline unsigned wake_system_call_bytes(const uintptr_t *words)
{
    (void)words;
    return 4;
}

#endif
