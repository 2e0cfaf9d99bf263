/*
 * The types of argument, and the one table that says how each is passed, stored and shown.
 * type_list.h gives the types of a site, and payload.h reads and writes their values.
 */
#ifndef WAKE_PRINTF_TYPES_H
#define WAKE_PRINTF_TYPES_H

#include <stdbool.h>
#include <stdint.h>

enum wake_type {
    WAKE_TYPE_NONE, /* %%, or a conversion that printf does not know */
    WAKE_TYPE_WIDTH,
    WAKE_TYPE_PRECISION,
    WAKE_TYPE_INT8,
    WAKE_TYPE_UINT8,
    WAKE_TYPE_INT16,
    WAKE_TYPE_UINT16,
    WAKE_TYPE_INT32,
    WAKE_TYPE_UINT32,
    WAKE_TYPE_INT64,
    WAKE_TYPE_UINT64,
    WAKE_TYPE_CHAR,
    WAKE_TYPE_POINTER,
    WAKE_TYPE_DOUBLE,
    WAKE_TYPE_STRING,
    WAKE_TYPE_ERRNO,
    WAKE_TYPE_IGNORED_POINTER, /* %n */
    WAKE_TYPE_INT_AS_TEXT,
    WAKE_TYPE_POINTER_AS_TEXT,
    WAKE_TYPE_DOUBLE_AS_TEXT,
    WAKE_TYPE_LONG_DOUBLE_AS_TEXT,
    WAKE_TYPE_ERRNO_AS_TEXT,
    WAKE_TYPE_CUSTOM_AS_TEXT, /* libc says what it takes */
    WAKE_TYPE_DUMP_LENGTH,
    WAKE_TYPE_DUMP_BYTES,
    WAKE_TYPE_BOOL, /* from here on, only brace sites have them */
    WAKE_TYPE_FLOAT,
    WAKE_TYPE_VIEW,
    WAKE_TYPE_SIGNED_ENUM,
    WAKE_TYPE_UNSIGNED_ENUM,
    WAKE_TYPE_FORMATTED,
    WAKE_TYPE_FORMATTED_AGAIN,
    WAKE_TYPE_INT128, /* these four are wide: see record.h */
    WAKE_TYPE_UINT128,
    WAKE_TYPE_FLOAT80,
    WAKE_TYPE_FLOAT128,
    WAKE_TYPE_COUNT,
};

/* What the call's va_list holds for it. */
enum wake_passing {
    WAKE_PASS_NOTHING,
    WAKE_PASS_ERRNO, /* nothing either: the value is the caller's errno */
    WAKE_PASS_INT,
    WAKE_PASS_INT64,
    WAKE_PASS_POINTER,
    WAKE_PASS_DOUBLE,
    WAKE_PASS_LONG_DOUBLE,
};

/* What the payload holds for it. */
enum wake_storage {
    WAKE_STORE_NOTHING,
    WAKE_STORE_INT, /* up to 32 bits: a word, or half of one if the site is packed */
    WAKE_STORE_WORD,
    WAKE_STORE_STRING,
    WAKE_STORE_VIEW, /* a string, from a struct wake_view_ */
    WAKE_STORE_NAMED_VIEW,
    WAKE_STORE_TEXT, /* formatted at the call, and stored as a string */
};

/* What it is among a record's arguments, in JSON and the exports. */
enum wake_value_kind {
    WAKE_VALUE_HIDDEN,
    WAKE_VALUE_SIGNED,
    WAKE_VALUE_UNSIGNED,
    WAKE_VALUE_POINTER,
    WAKE_VALUE_DOUBLE,
    WAKE_VALUE_STRING,
    WAKE_VALUE_BYTES,
    WAKE_VALUE_BOOL,
    WAKE_VALUE_NULL, /* of no type: a string or bytes whose pointer was NULL */
};

struct wake_type_info {
    uint8_t passing, storage, kind;
    uint8_t unused_bits; /* high bits of a number's word that mean nothing */
};

static inline const struct wake_type_info *wake_type_info(enum wake_type type)
{
    static const struct wake_type_info table[WAKE_TYPE_COUNT] = {
        [WAKE_TYPE_NONE] = {WAKE_PASS_NOTHING, WAKE_STORE_NOTHING, WAKE_VALUE_HIDDEN, 0},
        [WAKE_TYPE_WIDTH] = {WAKE_PASS_INT, WAKE_STORE_INT, WAKE_VALUE_SIGNED, 32},
        [WAKE_TYPE_PRECISION] = {WAKE_PASS_INT, WAKE_STORE_INT, WAKE_VALUE_SIGNED, 32},
        [WAKE_TYPE_INT8] = {WAKE_PASS_INT, WAKE_STORE_INT, WAKE_VALUE_SIGNED, 56},
        [WAKE_TYPE_UINT8] = {WAKE_PASS_INT, WAKE_STORE_INT, WAKE_VALUE_UNSIGNED, 56},
        [WAKE_TYPE_INT16] = {WAKE_PASS_INT, WAKE_STORE_INT, WAKE_VALUE_SIGNED, 48},
        [WAKE_TYPE_UINT16] = {WAKE_PASS_INT, WAKE_STORE_INT, WAKE_VALUE_UNSIGNED, 48},
        [WAKE_TYPE_INT32] = {WAKE_PASS_INT, WAKE_STORE_INT, WAKE_VALUE_SIGNED, 32},
        [WAKE_TYPE_UINT32] = {WAKE_PASS_INT, WAKE_STORE_INT, WAKE_VALUE_UNSIGNED, 32},
        [WAKE_TYPE_INT64] = {WAKE_PASS_INT64, WAKE_STORE_WORD, WAKE_VALUE_SIGNED, 0},
        [WAKE_TYPE_UINT64] = {WAKE_PASS_INT64, WAKE_STORE_WORD, WAKE_VALUE_UNSIGNED, 0},
        [WAKE_TYPE_CHAR] = {WAKE_PASS_INT, WAKE_STORE_INT, WAKE_VALUE_UNSIGNED, 56},
        [WAKE_TYPE_POINTER] = {WAKE_PASS_POINTER, WAKE_STORE_WORD, WAKE_VALUE_POINTER, 0},
        [WAKE_TYPE_DOUBLE] = {WAKE_PASS_DOUBLE, WAKE_STORE_WORD, WAKE_VALUE_DOUBLE, 0},
        [WAKE_TYPE_STRING] = {WAKE_PASS_POINTER, WAKE_STORE_STRING, WAKE_VALUE_STRING, 0},
        [WAKE_TYPE_ERRNO] = {WAKE_PASS_ERRNO, WAKE_STORE_INT, WAKE_VALUE_HIDDEN, 32},
        [WAKE_TYPE_IGNORED_POINTER] = {WAKE_PASS_POINTER, WAKE_STORE_NOTHING, WAKE_VALUE_HIDDEN, 0},
        [WAKE_TYPE_INT_AS_TEXT] = {WAKE_PASS_INT, WAKE_STORE_TEXT, WAKE_VALUE_STRING, 0},
        [WAKE_TYPE_POINTER_AS_TEXT] = {WAKE_PASS_POINTER, WAKE_STORE_TEXT, WAKE_VALUE_STRING, 0},
        [WAKE_TYPE_DOUBLE_AS_TEXT] = {WAKE_PASS_DOUBLE, WAKE_STORE_TEXT, WAKE_VALUE_STRING, 0},
        [WAKE_TYPE_LONG_DOUBLE_AS_TEXT] = {WAKE_PASS_LONG_DOUBLE, WAKE_STORE_TEXT,
                                           WAKE_VALUE_STRING, 0},
        [WAKE_TYPE_ERRNO_AS_TEXT] = {WAKE_PASS_ERRNO, WAKE_STORE_TEXT, WAKE_VALUE_HIDDEN, 0},
        [WAKE_TYPE_CUSTOM_AS_TEXT] = {WAKE_PASS_NOTHING, WAKE_STORE_TEXT, WAKE_VALUE_STRING, 0},
        [WAKE_TYPE_DUMP_LENGTH] = {WAKE_PASS_NOTHING, WAKE_STORE_WORD, WAKE_VALUE_HIDDEN, 0},
        [WAKE_TYPE_DUMP_BYTES] = {WAKE_PASS_NOTHING, WAKE_STORE_STRING, WAKE_VALUE_BYTES, 0},
        [WAKE_TYPE_BOOL] = {WAKE_PASS_INT, WAKE_STORE_INT, WAKE_VALUE_BOOL, 32},
        [WAKE_TYPE_FLOAT] = {WAKE_PASS_DOUBLE, WAKE_STORE_WORD, WAKE_VALUE_DOUBLE, 0},
        [WAKE_TYPE_VIEW] = {WAKE_PASS_POINTER, WAKE_STORE_VIEW, WAKE_VALUE_STRING, 0},
        [WAKE_TYPE_SIGNED_ENUM] = {WAKE_PASS_POINTER, WAKE_STORE_NAMED_VIEW, WAKE_VALUE_SIGNED, 0},
        [WAKE_TYPE_UNSIGNED_ENUM] = {WAKE_PASS_POINTER, WAKE_STORE_NAMED_VIEW, WAKE_VALUE_UNSIGNED,
                                     0},
        [WAKE_TYPE_FORMATTED] = {WAKE_PASS_POINTER, WAKE_STORE_VIEW, WAKE_VALUE_STRING, 0},
        [WAKE_TYPE_FORMATTED_AGAIN] = {WAKE_PASS_POINTER, WAKE_STORE_VIEW, WAKE_VALUE_HIDDEN, 0},
        [WAKE_TYPE_INT128] = {WAKE_PASS_POINTER, WAKE_STORE_VIEW, WAKE_VALUE_BYTES, 0},
        [WAKE_TYPE_UINT128] = {WAKE_PASS_POINTER, WAKE_STORE_VIEW, WAKE_VALUE_BYTES, 0},
        [WAKE_TYPE_FLOAT80] = {WAKE_PASS_POINTER, WAKE_STORE_VIEW, WAKE_VALUE_BYTES, 0},
        [WAKE_TYPE_FLOAT128] = {WAKE_PASS_POINTER, WAKE_STORE_VIEW, WAKE_VALUE_BYTES, 0},
    };
    return &table[type];
}

/* The argument of a `*`, which belongs to the type after it. */
static inline bool wake_type_is_star(enum wake_type type)
{
    return type == WAKE_TYPE_WIDTH || type == WAKE_TYPE_PRECISION;
}

static inline bool wake_type_is_wide(enum wake_type type)
{
    return type >= WAKE_TYPE_INT128;
}

static inline bool wake_type_is_integer(enum wake_type type)
{
    return type >= WAKE_TYPE_INT8 && type <= WAKE_TYPE_UINT64;
}

#endif
