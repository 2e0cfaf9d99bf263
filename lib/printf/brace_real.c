/* Floating-point numbers of any width in a brace format. */
#include "lib/printf/braces.h"
#include "lib/printf/expansion.h"
#include "lib/printf/number.h"
#include "lib/printf/wide.h"

enum { SHORTEST_DIGITS_MAX = 40 };

struct real_layout {
    int mantissa_bits, exponent_bits; /* the first counts the leading bit, stored or not */
    int fixed_digits; /* a number with more digits before its point gets an exponent */
};

struct real_parts {
    struct wake_binary binary;
    const struct real_layout *layout;
    bool negative, is_finite, is_nan;
    bool is_gap_halved; /* the next number below is half as far as the next above */
};

/* `top` has the sign and the exponent; `high` and `low` what is stored of the mantissa. */
static struct real_parts real_parts_of(const struct real_layout *layout, uint32_t top,
                                       uint64_t high, uint64_t low)
{
    int all_ones = (1 << layout->exponent_bits) - 1, biased = (int)top & all_ones;
    uint64_t *word = layout->mantissa_bits > 64 ? &high : &low;
    uint64_t leading = UINT64_C(1) << (layout->mantissa_bits - 1) % 64;
    *word &= leading - 1;
    bool has_fraction = high || low;
    *word |= biased ? leading : 0;
    int exponent = (biased ? biased : 1) - all_ones / 2 - (layout->mantissa_bits - 1);
    /* {fmt} overlooks the halved gap of an x87 number, and its text is what counts here. */
    bool is_gap_halved = !has_fraction && biased > 1 && layout->mantissa_bits != 64;
    return (struct real_parts){.binary = {high, low, exponent},
                               .layout = layout,
                               .negative = top >> layout->exponent_bits & 1,
                               .is_finite = biased != all_ones,
                               .is_nan = has_fraction,
                               .is_gap_halved = is_gap_halved};
}

static struct real_parts split_real(enum wake_type type, const struct wake_value *value)
{
    static const struct real_layout binary32 = {24, 8, 7}, binary64 = {53, 11, 16},
                                    x87 = {64, 15, 16}, binary128 = {113, 15, 16};
    uint64_t high = wake_wide_word(value, 0), low = wake_wide_word(value, 1);
    if (type == WAKE_TYPE_FLOAT80)
        return real_parts_of(&x87, (uint32_t)high, 0, low);
    if (type == WAKE_TYPE_FLOAT128)
        return real_parts_of(&binary128, (uint32_t)(high >> 48), high, low);
    if (type == WAKE_TYPE_DOUBLE)
        return real_parts_of(&binary64, (uint32_t)(value->number >> 52), 0, value->number);
    float single = (float)wake_value_double(value);
    uint32_t bits;
    memcpy(&bits, &single, sizeof bits);
    return real_parts_of(&binary32, bits >> 23, 0, bits);
}

/* The number moved by so many quarters of its last bit. */
static struct wake_binary moved_by_quarters(struct wake_binary binary, int quarters)
{
    uint64_t low = binary.low << 2, high = binary.high << 2 | binary.low >> 62;
    if (quarters < 0 && !low)
        high--;
    return (struct wake_binary){high, low + (uint64_t)(int64_t)quarters, binary.exponent - 2};
}

/* All decimals between the two midpoints read back as the same number. */
struct real_interval {
    struct wake_expansion below, above;
    bool is_closed;
};

static bool cut_reads_back(const struct wake_expansion *number, int kept, bool up,
                           const struct real_interval *interval)
{
    char digits[SHORTEST_DIGITS_MAX];
    struct wake_expansion cut = {memcpy(digits, number->digits, (size_t)kept), kept, number->point};
    wake_cut_expansion(&cut, kept, up);
    int order = wake_compare_expansions(&cut, up ? &interval->above : &interval->below);
    return order ? (order < 0) == up : interval->is_closed;
}

/* Leaves the fewest digits that read back, and of those the nearest. */
static void shorten_expansion(struct wake_expansion *number, const struct real_interval *interval)
{
    for (int kept = 1; kept < number->count && kept <= SHORTEST_DIGITS_MAX; kept++) {
        bool down = cut_reads_back(number, kept, false, interval);
        bool up = cut_reads_back(number, kept, true, interval);
        if (down || up)
            wake_cut_expansion(number, kept, down && up ? wake_rounds_up(number, kept) : up);
    }
}

static void add_shortest(struct wake_buffer *out, struct wake_expansion *number, int fixed_digits,
                         unsigned flags)
{
    bool is_fixed = number->point > -4 && number->point <= fixed_digits;
    int decimals = number->count - (is_fixed ? number->point : 1);
    wake_add_expansion(out, number, is_fixed ? 'f' : 'e',
                       &(struct wake_format_spec){flags, 0, decimals > 0 ? decimals : 0});
}

static void add_decimal_real(struct wake_buffer *out, const struct real_parts *real,
                             const struct wake_brace_field *field)
{
    uint32_t space[7 * 24]; /* enough for doubles from 1e-50 to 1e80 */
    WAKE_SCOPED_BUFFER work = WAKE_BUFFER_IN(space);
    bool is_zero = !real->binary.high && !real->binary.low;
    int exponent = is_zero ? 0 : real->binary.exponent;
    size_t count = (size_t)WAKE_LIMBS_FOR(exponent, real->layout->mantissa_bits + 8);
    uint32_t *limbs = (void *)wake_buffer_reserve(&work, 7 * count * sizeof *limbs);
    if (!limbs) {
        out->failed = true;
        return;
    }
    char *digits = (char *)(limbs + count), type = field->spec.wake_type;
    unsigned flags = field->spec.wake_alternate ? WAKE_ALTERNATE : 0;
    struct wake_expansion number = {.digits = digits};
    wake_expand(&number, real->binary, limbs);
    if (type || field->precision != WAKE_ABSENT) {
        wake_add_expansion(out, &number, (char)(type ? type : 'g'),
                           &(struct wake_format_spec){flags, 0, field->precision});
        return;
    }
    if (number.count > 1) {
        struct real_interval interval = {{.digits = digits + 8 * count},
                                         {.digits = digits + 16 * count},
                                         !(real->binary.low & 1)};
        wake_expand(&interval.below, moved_by_quarters(real->binary, real->is_gap_halved - 2),
                    limbs);
        wake_expand(&interval.above, moved_by_quarters(real->binary, 2), limbs);
        shorten_expansion(&number, &interval);
    }
    add_shortest(out, &number, real->layout->fixed_digits, flags);
}

/* The first digit holds the leading bit alone, or four bits where that bit is stored. */
struct hex_real {
    uint8_t digits[32];
    int count, exponent;
};

static void round_hex_real(struct hex_real *hex, int precision)
{
    int last = precision;
    bool up = hex->digits[last + 1] >= 8;
    hex->count = last + 1;
    for (; up && last > 0 && hex->digits[last] == 15; last--)
        hex->digits[last] = 0;
    hex->digits[last] += up;
    if (hex->digits[0] == 16) {
        hex->digits[0] = 1;
        hex->exponent += 4;
    }
}

static struct hex_real hex_real_of(const struct real_parts *real, int precision)
{
    struct hex_real hex = {.count = (real->layout->mantissa_bits + 3) / 4};
    hex.exponent = real->binary.exponent + 4 * (hex.count - 1);
    for (int i = 0, shift = 4 * (hex.count - 1); i < hex.count; i++, shift -= 4)
        hex.digits[i] = (shift < 64 ? real->binary.low : real->binary.high) >> shift % 64 & 15;
    if (precision >= 0 && precision < hex.count - 1)
        round_hex_real(&hex, precision);
    while (hex.count > 1 && !hex.digits[hex.count - 1])
        hex.count--;
    return hex;
}

static void add_hex_real(struct wake_buffer *out, const struct real_parts *real,
                         const struct wake_brace_field *field)
{
    bool capitals = field->spec.wake_type == 'A';
    const char *alphabet = capitals ? "0123456789ABCDEF" : "0123456789abcdef";
    struct hex_real hex = hex_real_of(real, field->precision);
    wake_buffer_add_text(out, capitals ? "0X" : "0x");
    wake_buffer_add_char(out, alphabet[hex.digits[0]]);
    if (field->spec.wake_alternate || hex.count > 1 || field->precision > 0)
        wake_buffer_add_char(out, '.');
    for (int i = 1; i < hex.count; i++)
        wake_buffer_add_char(out, alphabet[hex.digits[i]]);
    if (field->precision >= hex.count)
        wake_add_repeated(out, '0', (size_t)(field->precision - hex.count) + 1);
    wake_buffer_add_char(out, capitals ? 'P' : 'p');
    wake_add_integer(out, (uint64_t)(int64_t)hex.exponent, 'd',
                     &(struct wake_format_spec){WAKE_PLUS, 0, WAKE_ABSENT});
}

/* Padded as text is, and never with zeros. */
static void add_non_finite(struct wake_buffer *out, size_t start, bool is_nan,
                           struct wake_brace_field field)
{
    struct wake_spec_ *spec = &field.spec;
    if (spec->wake_type >= 'A' && spec->wake_type <= 'Z')
        wake_buffer_add_text(out, is_nan ? "NAN" : "INF");
    else
        wake_buffer_add_text(out, is_nan ? "nan" : "inf");
    if (!spec->wake_fill_size || *spec->wake_fill == '0') {
        spec->wake_fill = " ";
        spec->wake_fill_size = 1;
    }
    wake_pad_field(out, start, out->length - start, &field, '<');
}

void wake_add_brace_real(struct wake_buffer *out, enum wake_type type,
                         const struct wake_value *value, const struct wake_brace_field *field)
{
    bool is_hex = field->spec.wake_type == 'a' || field->spec.wake_type == 'A';
    bool is_widened = is_hex && type == WAKE_TYPE_FLOAT;
    struct real_parts real = split_real(is_widened ? WAKE_TYPE_DOUBLE : type, value);
    size_t start = out->length;
    wake_add_brace_sign(out, real.negative, field);
    size_t digits = out->length;
    if (!real.is_finite) {
        add_non_finite(out, start, real.is_nan, *field);
        return;
    }
    if (is_hex)
        add_hex_real(out, &real, field);
    else
        add_decimal_real(out, &real, field);
    wake_pad_brace_number(out, start, digits, field);
}
