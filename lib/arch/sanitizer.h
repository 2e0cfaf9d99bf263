/* Which sanitizer the library is built with. gcc and clang tell it in different ways. */
#ifndef WAKE_ARCH_SANITIZER_H
#define WAKE_ARCH_SANITIZER_H

#ifdef __has_feature
#define WAKE_HAS_FEATURE(name) __has_feature(name)
#else
#define WAKE_HAS_FEATURE(name) 0
#endif

#if defined __SANITIZE_ADDRESS__ || WAKE_HAS_FEATURE(address_sanitizer) || \
    WAKE_HAS_FEATURE(memory_sanitizer)
#define WAKE_READS_ARE_CHECKED 1
#else
#define WAKE_READS_ARE_CHECKED 0
#endif

#if defined __SANITIZE_THREAD__ || WAKE_HAS_FEATURE(thread_sanitizer)
#define WAKE_RACES_ARE_CHECKED 1
#else
#define WAKE_RACES_ARE_CHECKED 0
#endif

#endif
