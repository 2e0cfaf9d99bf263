/* 64-bit POWER. generic.h says what each name means. */
#ifndef WAKE_ARCH_PPC64_H
#define WAKE_ARCH_PPC64_H

#include <stdint.h>

enum {
    WAKE_ELF_MACHINE = 21,
    WAKE_REGISTER_COUNT = 32,
    WAKE_REGISTER_SP = 1,
    WAKE_REGISTER_PC = 32,
};

static inline int wake_register_word(int dwarf_number)
{
    /* A stack needs the link register more than r13, the thread pointer: see lib/format/crash.h. */
    enum { FIRST_REGISTER_WORD = 8, LINK_REGISTER = 36 };
    return FIRST_REGISTER_WORD + (dwarf_number == 13 ? LINK_REGISTER : dwarf_number);
}

static inline unsigned wake_system_call_bytes(const uintptr_t *words)
{
    (void)words;
    return 4;
}

#endif
