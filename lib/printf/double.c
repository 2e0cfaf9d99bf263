/*
 * %e, %f and %g. The C library's own would follow the locale, may allocate, and is not safe in a
 * signal handler. A double is m * 2^e, which for a negative e is m * 5^-e with the decimal point
 * moved: so multiplication alone gives every digit, exactly.
 */
#include <float.h>
#include <math.h>

#include "lib/printf/digits.h"
#include "lib/printf/number.h"

enum {
    LIMB_DIGITS = 8,
    LIMB_BASE = WAKE_EIGHT_DIGITS,
    LIMBS_MAX = 97, /* 2^55 * 5^1076 has 769 digits */
    DEFAULT_PRECISION = 6,
};

/* Least significant limb first. */
struct big_integer {
    uint32_t limbs[LIMBS_MAX];
    size_t count;
};

/* 0.DIGITS times 10^point. Zero has no digits, and its point is 1. */
struct expansion {
    char digits[LIMBS_MAX * LIMB_DIGITS];
    int count, point;
};

static void big_append(struct big_integer *big, uint64_t high)
{
    for (; high; high /= LIMB_BASE)
        big->limbs[big->count++] = (uint32_t)(high % LIMB_BASE);
}

static void big_multiply_by_power(struct big_integer *big, uint32_t base, int exponent)
{
    while (exponent > 0) {
        uint64_t factor = 1, carry = 0;
        for (; exponent > 0 && factor <= UINT32_MAX; exponent--)
            factor = factor * base;
        if (factor > UINT32_MAX) {
            factor /= base;
            exponent++;
        }
        for (size_t i = 0; i < big->count; i++) {
            carry += big->limbs[i] * factor;
            big->limbs[i] = (uint32_t)(carry % LIMB_BASE);
            carry /= LIMB_BASE;
        }
        big_append(big, carry);
    }
}

static void drop_trailing_zeros(struct expansion *number)
{
    while (number->count > 0 && number->digits[number->count - 1] == '0')
        number->count--;
}

/* mantissa * 2^exponent */
struct binary_number {
    uint64_t mantissa;
    int exponent;
};

static struct binary_number split_double(double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    int biased = (int)(bits >> 52 & 0x7ff);
    uint64_t mantissa = (bits & ((UINT64_C(1) << 52) - 1)) | (uint64_t)(biased != 0) << 52;
    return (struct binary_number){mantissa, (biased ? biased : 1) - 1075};
}

static void expand_binary(struct expansion *number, struct binary_number binary)
{
    uint64_t mantissa = binary.mantissa;
    number->count = 0;
    number->point = 1;
    if (!mantissa)
        return;
    int zeros = __builtin_ctzll(mantissa);
    int exponent = binary.exponent + zeros;

    struct big_integer big;
    big.count = 0;
    big_append(&big, mantissa >> zeros);
    big_multiply_by_power(&big, exponent < 0 ? 5 : 2, exponent < 0 ? -exponent : exponent);
    char *end = number->digits;
    for (size_t i = big.count; i-- > 0;)
        end = wake_put_short_decimal(end, big.limbs[i], end == number->digits ? 1 : LIMB_DIGITS);
    number->count = (int)(end - number->digits);
    number->point = number->count + (exponent < 0 ? exponent : 0);
    drop_trailing_zeros(number);
}

static bool rounds_up(const struct expansion *number, int kept)
{
    if (kept < 0 || number->digits[kept] < '5')
        return false;
    bool is_tie = number->digits[kept] == '5' && kept + 1 == number->count;
    return !is_tie || (kept > 0 && (number->digits[kept - 1] - '0') % 2 == 1);
}

static void round_expansion(struct expansion *number, int kept)
{
    if (kept >= number->count)
        return;
    bool up = rounds_up(number, kept);
    number->count = kept > 0 ? kept : 0;
    if (!up) {
        drop_trailing_zeros(number);
        return;
    }
    while (number->count > 0 && number->digits[number->count - 1] == '9')
        number->count--;
    if (number->count > 0) {
        number->digits[number->count - 1]++;
    } else {
        number->digits[number->count++] = '1';
        number->point++;
    }
}

/* Appends `count` digits from number `first` on; those beyond either end are zeros. */
static void add_digit_range(struct wake_buffer *out, const struct expansion *number, int first,
                            int count)
{
    char *to = wake_buffer_reserve(out, (size_t)count);
    if (!to)
        return;
    for (int i = first; i < first + count; i++)
        *to++ = (char)(i >= 0 && i < number->count ? number->digits[i] : '0');
    out->length += (size_t)count;
}

static void add_with_point(struct wake_buffer *out, const struct expansion *number, int point,
                           int decimals, unsigned flags)
{
    if (point > 0)
        add_digit_range(out, number, 0, point);
    else
        wake_buffer_add_char(out, '0');
    if (decimals > 0 || flags & WAKE_ALTERNATE)
        wake_buffer_add_char(out, '.');
    if (decimals > 0)
        add_digit_range(out, number, point, decimals);
}

static void add_scientific(struct wake_buffer *out, const struct expansion *number, int decimals,
                           unsigned flags, bool capitals)
{
    int exponent = number->point - 1;
    add_with_point(out, number, 1, decimals, flags);
    wake_buffer_add_char(out, capitals ? 'E' : 'e');
    wake_add_integer(out, (uint64_t)(int64_t)exponent, 'd',
                     &(struct wake_format_spec){WAKE_PLUS, 0, 2});
}

static void add_finite(struct wake_buffer *out, double value, char letter,
                       const struct wake_format_spec *spec)
{
    int precision = spec->precision == WAKE_ABSENT ? DEFAULT_PRECISION : spec->precision;
    struct expansion number;
    expand_binary(&number, split_double(value));
    if (letter == 'f' || letter == 'F') {
        round_expansion(&number, number.point + precision);
        add_with_point(out, &number, number.point, precision, spec->flags);
    } else if (letter == 'e' || letter == 'E') {
        round_expansion(&number, 1 + precision);
        add_scientific(out, &number, precision, spec->flags, letter == 'E');
    } else {
        int significant = precision ? precision : 1;
        round_expansion(&number, significant);
        if (number.point > -4 && number.point <= significant)
            add_with_point(out, &number, number.point, number.count - number.point, 0);
        else
            add_scientific(out, &number, number.count - 1, 0, letter == 'G');
    }
}

void wake_add_double(struct wake_buffer *out, double value, char letter,
                     const struct wake_format_spec *spec)
{
    size_t start = out->length;
    wake_add_sign(out, signbit(value), spec->flags);
    size_t digits = out->length;
    if (isfinite(value)) {
        add_finite(out, value, letter, spec);
        wake_pad_number(out, start, digits, spec);
        return;
    }
    if (letter < 'a')
        wake_buffer_add_text(out, isnan(value) ? "NAN" : "INF");
    else
        wake_buffer_add_text(out, isnan(value) ? "nan" : "inf");
    wake_pad_text(out, start, spec);
}

/* Neither is zero. */
static int compare_expansions(const struct expansion *a, const struct expansion *b)
{
    if (a->point != b->point)
        return a->point - b->point;
    int order = memcmp(a->digits, b->digits, (size_t)(a->count < b->count ? a->count : b->count));
    return order ? order : a->count - b->count;
}

/* Whether `decimal` lies on this side of the midpoint to the next double, above or below. */
static bool reads_back_as(const struct expansion *decimal, struct binary_number binary, bool above)
{
    bool is_gap_halved = !above && binary.mantissa == UINT64_C(1) << 52 && binary.exponent > -1074;
    uint64_t quarters = above ? 4 * binary.mantissa + 2 : 4 * binary.mantissa - 2 + is_gap_halved;
    struct expansion midpoint;
    expand_binary(&midpoint, (struct binary_number){quarters, binary.exponent - 2});
    int order = compare_expansions(decimal, &midpoint);
    return order ? (order < 0) == above : binary.mantissa % 2 == 0;
}

int wake_round_trip_digits(double value)
{
    struct binary_number binary = split_double(value);
    struct expansion number;
    for (int digits = DBL_DIG; digits < DBL_DECIMAL_DIG; digits++) {
        expand_binary(&number, binary);
        if (number.count <= digits)
            return digits;
        bool above = rounds_up(&number, digits);
        round_expansion(&number, digits);
        if (reads_back_as(&number, binary, above))
            return digits;
    }
    return DBL_DECIMAL_DIG;
}
