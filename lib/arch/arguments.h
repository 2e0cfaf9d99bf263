/*
 * Walks a va_list without using it up. Unlike va_arg it keeps its place in registers, which halves
 * the cost of an argument. The layouts are those of the two psABIs.
 */
#ifndef WAKE_RUNTIME_WRITE_ARGUMENTS_H
#define WAKE_RUNTIME_WRITE_ARGUMENTS_H

#include <stdarg.h>
#include <stdint.h>
#include <string.h>

struct wake_arguments {
    const char *integer, *integers_end; /* saved registers, 8 bytes each */
    const char *real, *reals_end;       /* 16 bytes each */
    const char *stack;
};

static inline struct wake_arguments wake_arguments_of(va_list list)
{
#ifdef __x86_64__
    const char *saved = list->reg_save_area;
    return (struct wake_arguments){saved + list->gp_offset, saved + 48, saved + list->fp_offset,
                                   saved + 176, list->overflow_arg_area};
#else
    const char *integers = list.__gr_top;
    const char *reals = list.__vr_top;
    return (struct wake_arguments){integers + list.__gr_offs, integers, reals + list.__vr_offs,
                                   reals, list.__stack};
#endif
}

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
