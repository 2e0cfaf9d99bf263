/*
 * Numbers as digits. Each wake_put_ function returns the end of what it wrote, and may spoil the
 * bytes after that: `to` needs room for WAKE_DIGITS_ROOM.
 */
#ifndef WAKE_PRINTF_DIGITS_H
#define WAKE_PRINTF_DIGITS_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "lib/arch/arch.h"

#define WAKE_EACH_BYTE(byte) (UINT64_MAX / 0xff * (byte))

enum { WAKE_DIGITS_ROOM = 24, WAKE_MILLION = 1000000, WAKE_BILLION = 1000000000 };

/*
 * "000" to "999". Look-ups run side by side, where each step of a calculation waits for the last.
 */
extern const char wake_digit_triples[1000][4];

/* Of a number below 1,000, with no zeros in front. */
static inline char *wake_put_leading_digits(char *to, uint32_t value)
{
    size_t zeros = (size_t)(value < 100) + (value < 10);
    memcpy(to, (const char *)wake_digit_triples + 4 * (size_t)value + zeros, 4);
    return to + 3 - zeros;
}

/* These three write zeros in front, and spoil nothing. */
static inline char *wake_put_three_digits(char *to, uint32_t value)
{
    memcpy(to, wake_digit_triples[value], 3);
    return to + 3;
}

static inline char *wake_put_six_digits(char *to, uint32_t value)
{
    memcpy(to, wake_digit_triples[value / 1000], 4);
    return wake_put_three_digits(to + 3, value % 1000);
}

static inline char *wake_put_nine_digits(char *to, uint32_t value)
{
    memcpy(to, wake_digit_triples[value / WAKE_MILLION], 4);
    return wake_put_six_digits(to + 3, value % WAKE_MILLION);
}

/* Below WAKE_BILLION. It touches no more than four bytes, or its digits if they are more. */
static inline char *wake_put_short_decimal(char *to, uint32_t value)
{
    if (value < 1000)
        return wake_put_leading_digits(to, value);
    if (value < WAKE_MILLION)
        return wake_put_three_digits(wake_put_leading_digits(to, value / 1000), value % 1000);
    return wake_put_six_digits(wake_put_leading_digits(to, value / WAKE_MILLION),
                               value % WAKE_MILLION);
}

/* From WAKE_BILLION up. */
char *wake_put_long_decimal(char *to, uint64_t value);

static inline char *wake_put_decimal(char *to, uint64_t value)
{
    return value < WAKE_BILLION ? wake_put_short_decimal(to, (uint32_t)value)
                                : wake_put_long_decimal(to, value);
}

/* One digit's value in each byte, the first in the lowest. Each step halves all lanes at once. */
static inline uint64_t wake_spread_hex(uint32_t value)
{
    uint64_t lanes = value;
    lanes = (lanes | lanes << 16) & 0x0000ffff0000ffff;
    lanes = (lanes | lanes << 8) & 0x00ff00ff00ff00ff;
    return __builtin_bswap64((lanes | lanes << 4) & WAKE_EACH_BYTE(0x0f));
}

/* At least `least` digits, from 1 to 8. */
static inline char *wake_put_short_hex(char *to, uint32_t value, unsigned least, char ten)
{
    unsigned needed = 8 - (unsigned)__builtin_clz(value | 1) / 4;
    unsigned count = needed > least ? needed : least;
    uint64_t digits = wake_spread_hex(value << (32 - 4 * count));
    uint64_t letters = (digits + WAKE_EACH_BYTE(6)) >> 4 & WAKE_EACH_BYTE(1);
    uint64_t characters =
        wake_little_endian(digits + WAKE_EACH_BYTE('0') + letters * (uint64_t)(ten - '9' - 1));
    memcpy(to, &characters, sizeof characters);
    return to + count;
}

/* At least `least` digits, from 1 to 16. `ten` is 'a' or 'A'. */
static inline char *wake_put_hex(char *to, uint64_t value, unsigned least, char ten)
{
    if (value > UINT32_MAX || least > 8) {
        to = wake_put_short_hex(to, (uint32_t)(value >> 32), least > 8 ? least - 8 : 1, ten);
        least = 8;
    }
    return wake_put_short_hex(to, (uint32_t)value, least, ten);
}

#endif
