/* Any CPU: a crash has no registers. This and no_cycles.h describe what each CPU defines. */
#ifndef WAKE_ARCH_GENERIC_H
#define WAKE_ARCH_GENERIC_H

#include <stdint.h>

enum {
    WAKE_ELF_MACHINE = 0, /* 0 if the registers are not known */
    /* A crash saves the registers with DWARF numbers below the count. */
    WAKE_REGISTER_COUNT = 0,
    WAKE_REGISTER_SP = 0,
    WAKE_REGISTER_PC = 0,
};

/* Which word of the machine context in a Linux signal frame holds this register; -1 for none. */
static inline int wake_register_word(int dwarf_number)
{
    return dwarf_number;
}

/* The length of the instruction that has just made a system call, given those words. */
static inline unsigned wake_system_call_bytes(const uintptr_t *words)
{
    (void)words;
    return 0;
}

#endif
