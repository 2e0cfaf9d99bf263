/*
 * %e, %f and %g. The C library's own would follow the locale, may allocate, and is not safe in a
 * signal handler.
 */
#include <float.h>
#include <math.h>

#include "lib/printf/expansion.h"
#include "lib/printf/number.h"

enum { DOUBLE_LIMBS = WAKE_LIMBS_FOR(-1076, 55) };

struct expanded_double {
    struct wake_expansion number;
    char digits[8 * DOUBLE_LIMBS];
};

static void expand_double(struct expanded_double *it, struct wake_binary binary)
{
    uint32_t limbs[DOUBLE_LIMBS];
    it->number.digits = it->digits;
    wake_expand(&it->number, binary, limbs);
}

void wake_add_double(struct wake_buffer *out, double value, char letter,
                     const struct wake_format_spec *spec)
{
    size_t start = out->length;
    wake_add_sign(out, signbit(value), spec->flags);
    size_t digits = out->length;
    if (isfinite(value)) {
        struct expanded_double exact;
        expand_double(&exact, wake_split_double(value));
        wake_add_expansion(out, &exact.number, letter, spec);
        wake_pad_number(out, start, digits, spec);
        return;
    }
    if (letter < 'a')
        wake_buffer_add_text(out, isnan(value) ? "NAN" : "INF");
    else
        wake_buffer_add_text(out, isnan(value) ? "nan" : "inf");
    wake_pad_text(out, start, spec);
}

/* Whether `decimal` lies on this side of the midpoint to the next double, above or below. */
static bool reads_back_as(const struct wake_expansion *decimal, struct wake_binary binary,
                          bool above)
{
    bool is_gap_halved = !above && binary.low == UINT64_C(1) << 52 && binary.exponent > -1074;
    uint64_t quarters = above ? 4 * binary.low + 2 : 4 * binary.low - 2 + is_gap_halved;
    struct expanded_double midpoint;
    expand_double(&midpoint, (struct wake_binary){0, quarters, binary.exponent - 2});
    int order = wake_compare_expansions(decimal, &midpoint.number);
    return order ? (order < 0) == above : binary.low % 2 == 0;
}

int wake_round_trip_digits(double value)
{
    struct wake_binary binary = wake_split_double(value);
    struct expanded_double exact;
    for (int digits = DBL_DIG; digits < DBL_DECIMAL_DIG; digits++) {
        expand_double(&exact, binary);
        if (exact.number.count <= digits)
            return digits;
        bool above = wake_rounds_up(&exact.number, digits);
        wake_cut_expansion(&exact.number, digits, above);
        if (reads_back_as(&exact.number, binary, above))
            return digits;
    }
    return DBL_DECIMAL_DIG;
}
