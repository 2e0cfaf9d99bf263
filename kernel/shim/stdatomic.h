/* The compiler's own, less the macros whose names the kernel has for functions. */
#pragma once
#include <linux/atomic.h>

#ifdef __clang__ /* its header names all of these */
typedef s8 int_least8_t, int_fast8_t;
typedef s16 int_least16_t, int_fast16_t;
typedef s32 int_least32_t, int_fast32_t;
typedef s64 int_least64_t, int_fast64_t;
typedef u8 uint_least8_t, uint_fast8_t;
typedef u16 uint_least16_t, uint_fast16_t;
typedef u32 uint_least32_t, uint_fast32_t;
typedef u64 uint_least64_t, uint_fast64_t;
typedef long intptr_t, intmax_t;
typedef unsigned long uintmax_t;
typedef __WCHAR_TYPE__ wchar_t;
#endif

#include_next <stdatomic.h>

#undef atomic_fetch_add
#undef atomic_fetch_and
#undef atomic_fetch_or
#undef atomic_fetch_sub
#undef atomic_fetch_xor
