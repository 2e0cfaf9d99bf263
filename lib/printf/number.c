#include "lib/printf/number.h"

#include "lib/printf/digits.h"

enum { INTEGER_TEXT_MAX = 2 + 64 };

void wake_add_decimal(struct wake_buffer *out, uint64_t value)
{
    char digits[WAKE_DIGITS_ROOM];
    wake_buffer_add(out, digits, (size_t)(wake_put_decimal(digits, value) - digits));
}

static void insert_repeated(struct wake_buffer *out, size_t offset, char c, size_t count)
{
    if (!wake_buffer_reserve(out, count) || offset > out->length)
        return;
    memmove(out->data + offset + count, out->data + offset, out->length - offset);
    memset(out->data + offset, c, count);
    out->length += count;
}

void wake_add_repeated(struct wake_buffer *out, char c, size_t count)
{
    insert_repeated(out, out->length, c, count);
}

void wake_pad_text(struct wake_buffer *out, size_t start, const struct wake_format_spec *spec)
{
    size_t length = out->length - start;
    if (length < spec->width)
        insert_repeated(out, spec->flags & WAKE_LEFT ? out->length : start, ' ',
                        spec->width - length);
}

void wake_pad_number(struct wake_buffer *out, size_t start, size_t digits,
                     const struct wake_format_spec *spec)
{
    size_t length = out->length - start;
    if (length < spec->width && (spec->flags & (WAKE_ZEROS | WAKE_LEFT)) == WAKE_ZEROS)
        insert_repeated(out, digits, '0', spec->width - length);
    else
        wake_pad_text(out, start, spec);
}

static inline char sign_for(bool negative, unsigned flags)
{
    if (negative)
        return '-';
    if (!(flags & (WAKE_PLUS | WAKE_SPACE)))
        return '\0';
    return flags & WAKE_PLUS ? '+' : ' ';
}

void wake_add_sign(struct wake_buffer *out, bool negative, unsigned flags)
{
    char sign = sign_for(negative, flags);
    if (sign)
        wake_buffer_add_char(out, sign);
}

static inline char *put_sign(char *to, bool negative, unsigned flags)
{
    *to = sign_for(negative, flags);
    return *to ? to + 1 : to;
}

/* In binary or octal, whose digits have `bits` bits each. */
static char *put_in_base(char *to, uint64_t value, unsigned bits)
{
    unsigned significant = 64 - (unsigned)__builtin_clzll(value | 1);
    char *end = to + (significant + bits - 1) / bits;
    for (char *digit = end; digit > to; value >>= bits)
        *--digit = (char)('0' + (value & ((1U << bits) - 1)));
    return end;
}

static inline char *put_base_prefix(char *to, char letter, bool wanted)
{
    to[0] = '0';
    to[1] = letter;
    return wanted ? to + 2 : to;
}

/* The rare part of an integer: its digits start at `digits` and end the buffer. */
static void pad_integer(struct wake_buffer *out, size_t start, size_t digits, bool leading_zero,
                        const struct wake_format_spec *spec)
{
    bool is_zero = out->data[digits] == '0';
    if (is_zero && spec->precision == 0 && !leading_zero)
        out->length--;
    size_t count = out->length - digits;
    if (spec->precision > 0 && (size_t)spec->precision > count)
        insert_repeated(out, digits, '0', (size_t)spec->precision - count);
    else if (leading_zero && !is_zero)
        insert_repeated(out, digits, '0', 1);
    if (spec->precision == WAKE_ABSENT)
        wake_pad_number(out, start, digits, spec);
    else
        wake_pad_text(out, start, spec);
}

void wake_add_integer(struct wake_buffer *out, uint64_t value, char letter,
                      const struct wake_format_spec *spec)
{
    size_t start = out->length;
    char *digits = wake_buffer_reserve(out, INTEGER_TEXT_MAX);
    if (!digits)
        return;
    bool alternate = spec->flags & WAKE_ALTERNATE;
    char *end;
    if (letter == 'd' || letter == 'i') {
        bool negative = (int64_t)value < 0;
        digits = put_sign(digits, negative, spec->flags);
        end = wake_put_decimal(digits, negative ? -value : value);
    } else if (letter == 'u') {
        end = wake_put_decimal(digits, value);
    } else if (letter == 'x' || letter == 'X') {
        digits =
            put_base_prefix(digits, letter, alternate && (value || spec->flags & WAKE_PREFIX_ZERO));
        end = wake_put_hex(digits, value, 1, letter == 'x' ? 'a' : 'A');
    } else if (letter == 'p') {
        digits = put_base_prefix(put_sign(digits, false, spec->flags), 'x', true);
        end = wake_put_hex(digits, value, 1, 'a');
    } else if (letter == 'o') {
        end = put_in_base(digits, value, 3);
    } else {
        digits = put_base_prefix(digits, letter, alternate && value);
        end = put_in_base(digits, value, 1);
    }
    out->length = (size_t)(end - out->data);
    bool leading_zero = alternate && letter == 'o';
    if (spec->width || spec->precision != WAKE_ABSENT || leading_zero)
        pad_integer(out, start, (size_t)(digits - out->data), leading_zero, spec);
}
