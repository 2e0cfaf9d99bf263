/* 32-bit ARM. generic.h says what each name means. */
#ifndef WAKE_ARCH_ARM_H
#define WAKE_ARCH_ARM_H

#include <stdint.h>

enum {
    WAKE_ELF_MACHINE = 40,
    WAKE_REGISTER_COUNT = 16,
    WAKE_REGISTER_SP = 13,
    WAKE_REGISTER_PC = 15,
};

static inline int wake_register_word(int dwarf_number)
{
    return 3 + dwarf_number; /* the trap, the error and the old mask come first */
}

static inline unsigned wake_system_call_bytes(const uintptr_t *words)
{
    enum { STATUS_WORD = 19, THUMB_BIT = 1 << 5 };
    return words[STATUS_WORD] & THUMB_BIT ? 2 : 4;
}

#endif
