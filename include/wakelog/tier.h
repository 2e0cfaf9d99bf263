/*
 * Private to wakelog.h: the one place that decides what a platform gets. The library reads it too.
 *
 *   WAKE_TIER_LINUX_    everything; cpu.h and lib/arch know the CPU
 *   WAKE_TIER_WINDOWS_  sites, the trace and outputs, on x86-64
 *   WAKE_TIER_PLAIN_    rules, printing and sinks on any POSIX system, and no trace
 */
#ifndef WAKELOG_TIER_H
#define WAKELOG_TIER_H

#if defined(_WIN64) && defined(__x86_64__) && !defined(__CYGWIN__)
#define WAKE_TIER_WINDOWS_
#elif defined(WAKE_PLAIN) || !defined(__linux__) || defined(__ANDROID__)
#define WAKE_TIER_PLAIN_
#elif __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#define WAKE_TIER_PLAIN_
#elif defined(__LP64__) && (defined(__x86_64__) || defined(__aarch64__))
#define WAKE_TIER_LINUX_
#elif defined(__LP64__) && (defined(__powerpc64__) || defined(__riscv))
#define WAKE_TIER_LINUX_
#elif defined(__i386__) && !defined(__clang__) && __GNUC__ < 11 /* it misaligns 64-bit atomics */
#define WAKE_TIER_PLAIN_
#elif defined(__i386__) && defined(__GCC_HAVE_SYNC_COMPARE_AND_SWAP_8)
#define WAKE_TIER_LINUX_
#elif defined(__ARM_ARCH_7A__) || (defined(__arm__) && __ARM_ARCH >= 8 && __ARM_ARCH_PROFILE == 'A')
#define WAKE_TIER_LINUX_
#else
#define WAKE_TIER_PLAIN_
#endif

#endif
