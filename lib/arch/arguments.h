/*
 * Walks a va_list without using it up. Unlike va_arg it keeps its place in registers, which halves
 * the cost of an argument. It suits the calling conventions of x86-64 and arm64.
 */
#ifndef WAKE_ARCH_ARGUMENTS_H
#define WAKE_ARCH_ARGUMENTS_H

#include <stdarg.h>
#include <stdint.h>
#include <string.h>

struct wake_arguments {
    const char *integer, *integers_end; /* saved registers, 8 bytes each */
    const char *real, *reals_end;       /* 16 bytes each */
    const char *stack;
};

static inline uint64_t wake_take_argument(const char **from, size_t stride)
{
    uint64_t word = 0;
    memcpy(&word, *from, sizeof word);
    *from += stride;
    return word;
}

static inline uint64_t wake_next_integer(struct wake_arguments *arguments)
{
    if (__builtin_expect(arguments->integer < arguments->integers_end, 1))
        return wake_take_argument(&arguments->integer, 8);
    return wake_take_argument(&arguments->stack, 8);
}

/* The bits of a double. */
static inline uint64_t wake_next_real(struct wake_arguments *arguments)
{
    if (__builtin_expect(arguments->real < arguments->reals_end, 1))
        return wake_take_argument(&arguments->real, 16);
    return wake_take_argument(&arguments->stack, 8);
}

#endif
