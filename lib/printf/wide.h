/* 128-bit integers and long doubles, which a payload holds as big-endian words in a string. */
#ifndef WAKE_PRINTF_WIDE_H
#define WAKE_PRINTF_WIDE_H

#include "lib/printf/payload.h"

/* 0 beyond its end. */
static inline uint64_t wake_wide_word(const struct wake_value *value, size_t index)
{
    uint64_t word = 0;
    for (size_t i = 8 * index; i < 8 * index + 8 && i < value->length; i++)
        word = word << 8 | (unsigned char)value->text[i];
    return word;
}

/* As an argument: the nearest double, or a 64-bit integer. One that is too large stays bytes. */
static inline struct wake_value wake_narrowed(struct wake_value value, enum wake_type type)
{
    uint64_t high = wake_wide_word(&value, 0), low = wake_wide_word(&value, 1);
    if (type == WAKE_TYPE_FLOAT80 || type == WAKE_TYPE_FLOAT128)
        return (struct wake_value){.kind = WAKE_VALUE_DOUBLE, .number = wake_wide_word(&value, 2)};
    if (!high)
        return (struct wake_value){.kind = WAKE_VALUE_UNSIGNED, .number = low};
    if (type == WAKE_TYPE_INT128 && high == UINT64_MAX && low > INT64_MAX)
        return (struct wake_value){.kind = WAKE_VALUE_SIGNED, .number = low};
    return value;
}

#endif
