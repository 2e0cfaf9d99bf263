/*
 * The exact decimal digits of a binary number. It is m * 2^e, which for a negative e is m * 5^-e
 * with the decimal point moved: so multiplication alone gives every digit.
 */
#ifndef WAKE_PRINTF_EXPANSION_H
#define WAKE_PRINTF_EXPANSION_H

#include "lib/base/buffer.h"
#include "lib/printf/conversion.h"

/* (high * 2^64 + low) * 2^exponent */
struct wake_binary {
    uint64_t high, low;
    int exponent;
};

/* 0.DIGITS times 10^point, with no final zeros. Zero has no digits, and its point is 1. */
struct wake_expansion {
    char *digits;
    int count, point;
};

/* Words of work space for a number with this exponent and bits of mantissa. A word has 8 digits. */
#define WAKE_LIMBS_FOR(exponent, bits) \
    (((exponent) < 0 ? -(exponent) : (exponent)) * 7 / 80 + (bits) / 26 + 2)

/* Of its magnitude. */
struct wake_binary wake_split_double(double value);
/* `number->digits` has room for 8 times as many digits as `limbs` has words. */
void wake_expand(struct wake_expansion *number, struct wake_binary binary, uint32_t *limbs);

/* To nearest, with ties to even. */
bool wake_rounds_up(const struct wake_expansion *number, int kept);
/* Keeps so many digits, fewer than it has, and adds one to the last if `up`. */
void wake_cut_expansion(struct wake_expansion *number, int kept, bool up);
/* Neither is zero. */
int wake_compare_expansions(const struct wake_expansion *a, const struct wake_expansion *b);

/* As printf's `letter`, one of e E f F g G, with no sign or padding. It rounds `number`. */
void wake_add_expansion(struct wake_buffer *out, struct wake_expansion *number, char letter,
                        const struct wake_format_spec *spec);

#endif
