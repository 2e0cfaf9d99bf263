/*
 * The one place that chooses a CPU. generic.h describes what each CPU's header defines, and serves
 * those that have none. Define WAKE_GENERIC_CPU to try it on any.
 */
#ifndef WAKE_ARCH_ARCH_H
#define WAKE_ARCH_ARCH_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

#include "wakelog/tier.h"

#if defined WAKE_GENERIC_CPU || defined WAKE_TIER_PLAIN_
#include "lib/arch/generic.h"
#elif defined __x86_64__
#include "lib/arch/x86_64.h"
#elif defined __aarch64__
#include "lib/arch/aarch64.h"
#elif defined __i386__
#include "lib/arch/i386.h"
#elif defined __arm__
#include "lib/arch/arm.h"
#elif defined __powerpc64__
#include "lib/arch/ppc64.h"
#elif defined __riscv
#include "lib/arch/riscv64.h"
#endif

#ifndef WAKE_CYCLES_SOURCE
#include "lib/arch/no_cycles.h"
#endif

/* Has the compiler compute a value here. */
static inline uint64_t wake_in_register(uint64_t value)
{
    __asm__("" : "+r"(value));
    return value;
}

static inline uint64_t wake_little_endian(uint64_t word)
{
    return __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? word : __builtin_bswap64(word);
}

#endif
