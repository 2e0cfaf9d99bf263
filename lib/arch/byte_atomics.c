/*
 * For RISC-V, gcc before 14 may call libatomic to change a single byte. The library links libc
 * alone, so it brings those functions. They work as libatomic's do, on the byte's whole word.
 */
#include "lib/arch/arch.h"

#if defined __riscv && defined __riscv_atomic && !defined __clang__ && __GNUC__ < 14

#define BYTE_ATOMIC(name) __asm__(name) __attribute__((weak, used, visibility("hidden")))

bool wake_compare_exchange_byte(void *byte, uint8_t *expected, uint8_t value)
    BYTE_ATOMIC("__atomic_compare_exchange_1");
uint8_t wake_exchange_byte(void *byte, uint8_t value) BYTE_ATOMIC("__atomic_exchange_1");
uint8_t wake_fetch_add_byte(void *byte, uint8_t value) BYTE_ATOMIC("__atomic_fetch_add_1");

bool wake_compare_exchange_byte(void *byte, uint8_t *expected, uint8_t value)
{
    _Atomic uint32_t *word = (void *)((uintptr_t)byte & ~(uintptr_t)3);
    unsigned shift = (uintptr_t)byte % 4 * 8;
    uint32_t held = *word;
    while ((uint8_t)(held >> shift) == *expected)
        if (atomic_compare_exchange_weak(word, &held,
                                         held ^ (uint32_t)(*expected ^ value) << shift))
            return true;
    *expected = (uint8_t)(held >> shift);
    return false;
}

uint8_t wake_exchange_byte(void *byte, uint8_t value)
{
    uint8_t held = 0;
    while (!wake_compare_exchange_byte(byte, &held, value))
        continue;
    return held;
}

uint8_t wake_fetch_add_byte(void *byte, uint8_t value)
{
    uint8_t held = 0;
    while (!wake_compare_exchange_byte(byte, &held, (uint8_t)(held + value)))
        continue;
    return held;
}

#endif
