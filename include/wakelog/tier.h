/*
 * Private to wakelog.h: the one place that decides what a platform gets. The library reads it too.
 *
 *   WAKE_TIER_LINUX_  everything; cpu.h and lib/arch know the CPU
 *   WAKE_TIER_PLAIN_  rules, printing and sinks on any POSIX system, and no trace
 */
#ifndef WAKELOG_TIER_H
#define WAKELOG_TIER_H

#if defined(WAKE_PLAIN) || !defined(__linux__) || defined(__ANDROID__)
#define WAKE_TIER_PLAIN_
#elif __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#define WAKE_TIER_PLAIN_
#elif defined(__LP64__) && (defined(__x86_64__) || defined(__aarch64__))
#define WAKE_TIER_LINUX_
#else
#define WAKE_TIER_PLAIN_
#endif

#endif
