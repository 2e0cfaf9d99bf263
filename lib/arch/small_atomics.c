/*
 * For RISC-V, gcc before 14 may call libatomic to change one or two bytes. The library links libc
 * alone, so it brings those functions. They work as libatomic's do, on the whole word.
 */
#include "lib/arch/arch.h"

#if defined __riscv && defined __riscv_atomic && !defined __clang__ && __GNUC__ < 14

/* Returns what the bits of `mask` held, and has stored `value` if that was `expected`. */
static uint32_t swap_part_of_word(void *part, uint32_t mask, uint32_t expected, uint32_t value)
{
    _Atomic uint32_t *word = (void *)((uintptr_t)part & ~(uintptr_t)3);
    unsigned shift = (uintptr_t)part % 4 * 8;
    uint32_t held = *word;
    while ((held >> shift & mask) == expected &&
           !atomic_compare_exchange_weak(word, &held, held ^ (expected ^ value) << shift))
        continue;
    return held >> shift & mask;
}

/* clang-format off */
#define SMALL_ATOMIC(result, name, size, parameters)                                               \
    result wake_##name##_##size parameters __asm__("__atomic_" #name "_" #size)                    \
        __attribute__((weak, used, visibility("hidden")));                                         \
    result wake_##name##_##size parameters

#define SMALL_ATOMIC_CHANGE(type, name, size, changed)                                             \
    SMALL_ATOMIC(type, name, size, (void *part, type value))                                       \
    {                                                                                              \
        type held = 0;                                                                             \
        while (!wake_compare_exchange_##size(part, &held, (type)(changed)))                        \
            continue;                                                                              \
        return held;                                                                               \
    }

#define SMALL_ATOMICS(type, size)                                                                  \
    SMALL_ATOMIC(bool, compare_exchange, size, (void *part, type *expected, type value))           \
    {                                                                                              \
        type wanted = *expected;                                                                   \
        *expected = (type)swap_part_of_word(part, (type)-1, wanted, value);                        \
        return *expected == wanted;                                                                \
    }                                                                                              \
    SMALL_ATOMIC_CHANGE(type, exchange, size, value)                                               \
    SMALL_ATOMIC_CHANGE(type, fetch_add, size, held + value)                                       \
    SMALL_ATOMIC_CHANGE(type, fetch_sub, size, held - value)                                       \
    SMALL_ATOMIC_CHANGE(type, fetch_and, size, held & value)                                       \
    SMALL_ATOMIC_CHANGE(type, fetch_or, size, held | value)

SMALL_ATOMICS(uint8_t, 1)
SMALL_ATOMICS(uint16_t, 2)
/* clang-format on */

#endif
