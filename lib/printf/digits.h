/*
 * Digits, eight at a time in one register. Each wake_put_ function returns the end of what it
 * wrote, and may spoil the bytes after that: `to` needs room for WAKE_DIGITS_ROOM.
 */
#ifndef WAKE_PRINTF_DIGITS_H
#define WAKE_PRINTF_DIGITS_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "lib/arch/arch.h"

#define WAKE_EACH_BYTE(byte) (UINT64_MAX / 0xff * (byte))

enum { WAKE_DIGITS_ROOM = 24, WAKE_EIGHT_DIGITS = 100000000 };

/* One digit's value in each byte, the first in the lowest. Each step halves all lanes at once. */
static inline uint64_t wake_spread_decimal(uint32_t value)
{
    uint64_t fours = value / 10000 | (uint64_t)(value % 10000) << 32;
    uint64_t hundreds = fours * 10486 >> 20 & 0x0000007f0000007f; /* 2^20 / 100, rounded up */
    uint64_t twos = hundreds | (fours - 100 * hundreds) << 16;
    uint64_t tens = twos * 103 >> 10 & 0x000f000f000f000f; /* 2^10 / 10 */
    return tens | (twos - 10 * tens) << 8;
}

static inline uint64_t wake_spread_hex(uint32_t value)
{
    uint64_t lanes = value;
    lanes = (lanes | lanes << 16) & 0x0000ffff0000ffff;
    lanes = (lanes | lanes << 8) & 0x00ff00ff00ff00ff;
    return __builtin_bswap64((lanes | lanes << 4) & WAKE_EACH_BYTE(0x0f));
}

/* Writes `characters`, less the leading ones whose `digits` are zero; but `least`, from 1 to 8. */
static inline char *wake_put_lanes(char *to, uint64_t digits, uint64_t characters, unsigned least)
{
    unsigned skipped = (unsigned)__builtin_ctzll(digits | UINT64_C(1) << (64 - 8 * least)) / 8;
    characters = wake_little_endian(characters >> 8 * skipped);
    memcpy(to, &characters, sizeof characters);
    return to + 8 - skipped;
}

static inline char *wake_put_short_decimal(char *to, uint32_t value, unsigned least)
{
    uint64_t digits = wake_spread_decimal(value);
    return wake_put_lanes(to, digits, digits | WAKE_EACH_BYTE('0'), least);
}

static inline char *wake_put_long_decimal(char *to, uint64_t value)
{
    uint64_t high = value / WAKE_EIGHT_DIGITS;
    bool has_three_parts = high >= WAKE_EIGHT_DIGITS;
    if (has_three_parts)
        to = wake_put_short_decimal(to, (uint32_t)(high / WAKE_EIGHT_DIGITS), 1);
    to = wake_put_short_decimal(to, (uint32_t)(high % WAKE_EIGHT_DIGITS), has_three_parts ? 8 : 1);
    return wake_put_short_decimal(to, (uint32_t)(value % WAKE_EIGHT_DIGITS), 8);
}

static inline char *wake_put_decimal(char *to, uint64_t value)
{
    if (value < 10) {
        *to = (char)('0' + value);
        return to + 1;
    }
    return value < WAKE_EIGHT_DIGITS ? wake_put_short_decimal(to, (uint32_t)value, 1)
                                     : wake_put_long_decimal(to, value);
}

static inline char *wake_put_short_hex(char *to, uint32_t value, unsigned least, char ten)
{
    uint64_t digits = wake_spread_hex(value);
    uint64_t letters = (digits + WAKE_EACH_BYTE(6)) >> 4 & WAKE_EACH_BYTE(1);
    uint64_t characters = digits + WAKE_EACH_BYTE('0') + letters * (uint64_t)(ten - '9' - 1);
    return wake_put_lanes(to, digits, characters, least);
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
