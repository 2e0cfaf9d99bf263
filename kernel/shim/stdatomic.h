/* The compiler's own, less the macros whose names the kernel has for functions. */
#pragma once
#include <linux/atomic.h>

#include_next <stdatomic.h>

#undef atomic_fetch_add
#undef atomic_fetch_and
#undef atomic_fetch_or
#undef atomic_fetch_sub
#undef atomic_fetch_xor
