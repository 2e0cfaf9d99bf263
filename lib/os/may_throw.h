/*
 * WAKE_MAY_THROW(function) marks a public function through which an exception may pass. With -flto,
 * a compiler that saw its C body would conclude that none can, and drop the caller's handlers. gcc
 * can be told not to look. To clang a name after \001 is another function, though an ELF linker
 * gets the same symbol.
 */
#ifndef WAKE_OS_MAY_THROW_H
#define WAKE_OS_MAY_THROW_H

#if defined(__clang__) && defined(__ELF__)
#define WAKE_MAY_THROW(name) \
    extern __typeof__(name)(name) __asm__("\001" #name) __attribute__((used))
#elif __has_attribute(noipa)
#define WAKE_MAY_THROW(name) extern __typeof__(name)(name) __attribute__((noipa))
#else
#define WAKE_MAY_THROW(name) extern __typeof__(name)(name)
#endif

#endif
