/* Numbers as glibc's printf writes them in the C locale, without calling it. */
#ifndef WAKE_PRINTF_NUMBER_H
#define WAKE_PRINTF_NUMBER_H

#include "lib/base/buffer.h"
#include "lib/printf/conversion.h"

void wake_add_decimal(struct wake_buffer *out, uint64_t value);
void wake_add_repeated(struct wake_buffer *out, char c, size_t count);

/* `letter` is one of d i u o x X b B p. With d and i, `value` is an int64_t. */
void wake_add_integer(struct wake_buffer *out, uint64_t value, char letter,
                      const struct wake_format_spec *spec);
/* `letter` is one of e E f F g G. Exact, and rounded to nearest with ties to even. */
void wake_add_double(struct wake_buffer *out, double value, char letter,
                     const struct wake_format_spec *spec);
/* The least precision of %g, from 15 on, whose text reads back as this finite value. */
int wake_round_trip_digits(double value);

/* Appends "-", or what the flags ask for in its place. */
void wake_add_sign(struct wake_buffer *out, bool negative, unsigned flags);
/* Pads what was appended since `start` to the width: with spaces, or with zeros at `digits`. */
void wake_pad_text(struct wake_buffer *out, size_t start, const struct wake_format_spec *spec);
void wake_pad_number(struct wake_buffer *out, size_t start, size_t digits,
                     const struct wake_format_spec *spec);

#endif
