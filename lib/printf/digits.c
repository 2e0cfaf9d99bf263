#include "lib/printf/digits.h"

#define TEN_TRIPLES(p) p "0", p "1", p "2", p "3", p "4", p "5", p "6", p "7", p "8", p "9"
#define HUNDRED_TRIPLES(p)                                                              \
    TEN_TRIPLES(p "0"), TEN_TRIPLES(p "1"), TEN_TRIPLES(p "2"), TEN_TRIPLES(p "3"),     \
        TEN_TRIPLES(p "4"), TEN_TRIPLES(p "5"), TEN_TRIPLES(p "6"), TEN_TRIPLES(p "7"), \
        TEN_TRIPLES(p "8"), TEN_TRIPLES(p "9")

const char wake_digit_triples[1000][4] = {
    HUNDRED_TRIPLES("0"), HUNDRED_TRIPLES("1"), HUNDRED_TRIPLES("2"), HUNDRED_TRIPLES("3"),
    HUNDRED_TRIPLES("4"), HUNDRED_TRIPLES("5"), HUNDRED_TRIPLES("6"), HUNDRED_TRIPLES("7"),
    HUNDRED_TRIPLES("8"), HUNDRED_TRIPLES("9"),
};

char *wake_put_long_decimal(char *to, uint64_t value)
{
    uint64_t high = value / WAKE_BILLION;
    if (high < WAKE_BILLION) {
        to = wake_put_short_decimal(to, (uint32_t)high);
    } else {
        to = wake_put_leading_digits(to, (uint32_t)(high / WAKE_BILLION));
        to = wake_put_nine_digits(to, (uint32_t)(high % WAKE_BILLION));
    }
    return wake_put_nine_digits(to, (uint32_t)(value % WAKE_BILLION));
}
