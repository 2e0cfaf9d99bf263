/* The digits that JSON gives a double, against the C library's parser. */
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "lib/base/hash.h"
#include "lib/printf/number.h"

#include <cmocka.h>

static void compare_bits(uint64_t bits)
{
    double value;
    char text[32];
    int digits = 15;
    memcpy(&value, &bits, sizeof value);
    if (!isfinite(value))
        return;
    while (snprintf(text, sizeof text, "%.*g", digits, value) && strtod(text, NULL) != value)
        digits++;
    assert_int_equal(wake_round_trip_digits(value), digits);
}

static void the_fewest_digits_that_read_back(void **state)
{
    (void)state;
    for (uint64_t power = 0; power < 2048; power++)
        for (uint64_t step = 0; step < 3; step++)
            compare_bits((power << 52) + step - 1);
    for (uint64_t i = 0; i < 20000; i++) {
        uint64_t bits = wake_hash_word(1, i);
        compare_bits(bits);
        /* Integers just past 2^53, where a decimal can lie exactly between two doubles. */
        compare_bits(bits >> 12 | (1076 + i % 8) << 52);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_fewest_digits_that_read_back)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
