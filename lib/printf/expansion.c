#include "lib/printf/expansion.h"

#include "lib/printf/digits.h"
#include "lib/printf/number.h"

enum { LIMB_BASE = 100 * WAKE_MILLION, DEFAULT_PRECISION = 6 };

/* Least significant limb first. */
struct big_integer {
    uint32_t *limbs;
    size_t count;
};

static void big_append(struct big_integer *big, uint64_t high)
{
    for (; high; high /= LIMB_BASE)
        big->limbs[big->count++] = (uint32_t)(high % LIMB_BASE);
}

static void big_add(struct big_integer *big, uint64_t value)
{
    for (size_t i = 0; value && i < big->count; i++) {
        uint32_t sum = big->limbs[i] + (uint32_t)(value % LIMB_BASE);
        big->limbs[i] = sum % LIMB_BASE;
        value = value / LIMB_BASE + sum / LIMB_BASE;
    }
    big_append(big, value);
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

static char *put_limb(char *to, uint32_t limb)
{
    memcpy(to, &wake_digit_triples[limb / WAKE_MILLION][1], 2);
    return wake_put_six_digits(to + 2, limb % WAKE_MILLION);
}

static void drop_trailing_zeros(struct wake_expansion *number)
{
    while (number->count > 0 && number->digits[number->count - 1] == '0')
        number->count--;
}

struct wake_binary wake_split_double(double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    int biased = (int)(bits >> 52 & 0x7ff);
    uint64_t mantissa = (bits & ((UINT64_C(1) << 52) - 1)) | (uint64_t)(biased != 0) << 52;
    return (struct wake_binary){0, mantissa, (biased ? biased : 1) - 1075};
}

void wake_expand(struct wake_expansion *number, struct wake_binary binary, uint32_t *limbs)
{
    number->count = 0;
    number->point = 1;
    if (!binary.high && !binary.low)
        return;
    int zeros = binary.high ? 0 : __builtin_ctzll(binary.low);
    int exponent = binary.exponent + zeros;

    struct big_integer big = {0};
    big.limbs = limbs;
    big_add(&big, binary.high);
    big_multiply_by_power(&big, 2, binary.high ? 64 : 0);
    big_add(&big, binary.low >> zeros);
    big_multiply_by_power(&big, exponent < 0 ? 5 : 2, exponent < 0 ? -exponent : exponent);
    char *end = number->digits;
    for (size_t i = big.count; i-- > 0;)
        end = end == number->digits ? wake_put_short_decimal(end, big.limbs[i])
                                    : put_limb(end, big.limbs[i]);
    number->count = (int)(end - number->digits);
    number->point = number->count + (exponent < 0 ? exponent : 0);
    drop_trailing_zeros(number);
}

bool wake_rounds_up(const struct wake_expansion *number, int kept)
{
    if (kept < 0 || number->digits[kept] < '5')
        return false;
    bool is_tie = number->digits[kept] == '5' && kept + 1 == number->count;
    return !is_tie || (kept > 0 && (number->digits[kept - 1] - '0') % 2 == 1);
}

void wake_cut_expansion(struct wake_expansion *number, int kept, bool up)
{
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

static void round_expansion(struct wake_expansion *number, int kept)
{
    if (kept < number->count)
        wake_cut_expansion(number, kept, wake_rounds_up(number, kept));
}

int wake_compare_expansions(const struct wake_expansion *a, const struct wake_expansion *b)
{
    if (a->point != b->point)
        return a->point - b->point;
    int order = memcmp(a->digits, b->digits, (size_t)(a->count < b->count ? a->count : b->count));
    return order ? order : a->count - b->count;
}

/* Appends `count` digits from number `first` on; those beyond either end are zeros. */
static void add_digit_range(struct wake_buffer *out, const struct wake_expansion *number, int first,
                            int count)
{
    char *to = wake_buffer_reserve(out, (size_t)count);
    if (!to)
        return;
    for (int i = first; i < first + count; i++)
        *to++ = (char)(i >= 0 && i < number->count ? number->digits[i] : '0');
    out->length += (size_t)count;
}

static void add_with_point(struct wake_buffer *out, const struct wake_expansion *number, int point,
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

static void add_scientific(struct wake_buffer *out, const struct wake_expansion *number,
                           int decimals, unsigned flags, bool capitals)
{
    int exponent = number->point - 1;
    add_with_point(out, number, 1, decimals, flags);
    wake_buffer_add_char(out, capitals ? 'E' : 'e');
    wake_add_integer(out, (uint64_t)(int64_t)exponent, 'd',
                     &(struct wake_format_spec){WAKE_PLUS, 0, 2});
}

void wake_add_expansion(struct wake_buffer *out, struct wake_expansion *number, char letter,
                        const struct wake_format_spec *spec)
{
    int precision = spec->precision == WAKE_ABSENT ? DEFAULT_PRECISION : spec->precision;
    if (letter == 'f' || letter == 'F') {
        round_expansion(number, number->point + precision);
        add_with_point(out, number, number->point, precision, spec->flags);
    } else if (letter == 'e' || letter == 'E') {
        round_expansion(number, 1 + precision);
        add_scientific(out, number, precision, spec->flags, letter == 'E');
    } else {
        int significant = precision ? precision : 1;
        round_expansion(number, significant);
        int shown = spec->flags & WAKE_ALTERNATE ? significant : number->count;
        if (number->point > -4 && number->point <= significant)
            add_with_point(out, number, number->point, shown - number->point, spec->flags);
        else
            add_scientific(out, number, shown - 1, spec->flags, letter == 'G');
    }
}
