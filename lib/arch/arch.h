/*
 * The one place that chooses a CPU. generic.h describes what each CPU's header defines, and serves
 * those that have none. Define WAKE_GENERIC_CPU to try it on any.
 */
#ifndef WAKE_ARCH_ARCH_H
#define WAKE_ARCH_ARCH_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

#if defined WAKE_GENERIC_CPU || !(defined __x86_64__ || defined __aarch64__)
#include "lib/arch/generic.h"
#elif defined __x86_64__
#include "lib/arch/x86_64.h"
#else
#include "lib/arch/aarch64.h"
#endif

static inline uint64_t wake_little_endian(uint64_t word)
{
    return __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? word : __builtin_bswap64(word);
}

#endif
