/*
 * A site's list of argument types, in the order of its payload. It is derived here and nowhere
 * else, one type at a time, so that a signal handler needs no memory for it.
 */
#ifndef WAKE_PRINTF_TYPE_LIST_H
#define WAKE_PRINTF_TYPE_LIST_H

#include "include/wakelog/brace_field.h"
#include "lib/format/site.h"
#include "lib/printf/conversion.h"

struct wake_parameter {
    enum wake_type type;
    unsigned position; /* the n of n$, or 0 for the next argument */
};

/* Its types are given, or read from a brace site's letters, or from a printf format. */
struct wake_type_list {
    const uint8_t *given;
    size_t given_count;
    const char *letters;
    const char *format; /* what is left of it */
    unsigned traits;
    bool width_is_due, precision_is_due, value_is_due;
    struct wake_conversion conversion; /* that the last type came from */
};

static inline struct wake_type_list wake_given_types(const uint8_t *types, size_t count)
{
    return (struct wake_type_list){
        .given = types, .given_count = count, .conversion.precision = WAKE_ABSENT};
}

static inline struct wake_type_list wake_format_types(const char *format, unsigned traits)
{
    return (struct wake_type_list){.format = format, .traits = traits};
}

static inline struct wake_type_list wake_letter_types(const char *letters)
{
    return (struct wake_type_list){.letters = letters, .conversion.precision = WAKE_ABSENT};
}

/* WAKE_TYPE_NONE for a letter that is unknown. */
static inline enum wake_type wake_type_of_letter(char letter)
{
    static const uint8_t types[128] = {
        [WAKE_BOOL_] = WAKE_TYPE_BOOL,
        [WAKE_CHAR_] = WAKE_TYPE_CHAR,
        [WAKE_INT32_] = WAKE_TYPE_INT32,
        [WAKE_UINT32_] = WAKE_TYPE_UINT32,
        [WAKE_INT64_] = WAKE_TYPE_INT64,
        [WAKE_UINT64_] = WAKE_TYPE_UINT64,
        [WAKE_INT128_] = WAKE_TYPE_INT128,
        [WAKE_UINT128_] = WAKE_TYPE_UINT128,
        [WAKE_FLOAT_] = WAKE_TYPE_FLOAT,
        [WAKE_DOUBLE_] = WAKE_TYPE_DOUBLE,
        [WAKE_FLOAT80_] = WAKE_TYPE_FLOAT80,
        [WAKE_FLOAT128_] = WAKE_TYPE_FLOAT128,
        [WAKE_ADDRESS_OF_] = WAKE_TYPE_POINTER,
        [WAKE_C_STRING_] = WAKE_TYPE_STRING,
        [WAKE_VIEW_] = WAKE_TYPE_VIEW,
        [WAKE_SIGNED_ENUM_] = WAKE_TYPE_SIGNED_ENUM,
        [WAKE_UNSIGNED_ENUM_] = WAKE_TYPE_UNSIGNED_ENUM,
        [WAKE_FORMATTED_] = WAKE_TYPE_FORMATTED,
        [WAKE_FORMATTED_AGAIN_] = WAKE_TYPE_FORMATTED_AGAIN,
    };
    return (unsigned char)letter < sizeof types ? types[(unsigned char)letter] : WAKE_TYPE_NONE;
}

/* A scope has none: the word that marks its exit is no argument. */
static inline struct wake_type_list wake_site_types(const struct wake_site_info *site)
{
    static const uint8_t dump[] = {WAKE_TYPE_DUMP_LENGTH, WAKE_TYPE_DUMP_BYTES};
    switch (site->kind) {
    case WAKE_KIND_HEX_:
        return wake_given_types(dump, sizeof dump);
    case WAKE_KIND_ENTER_:
    case WAKE_KIND_EXIT_:
    case WAKE_KIND_SCOPE_:
        return wake_given_types(NULL, 0);
    default:
        return site->letters ? wake_letter_types(site->letters)
                             : wake_format_types(wake_payload_format(site), site->traits);
    }
}

static inline bool wake_next_format_type(struct wake_type_list *list, struct wake_parameter *next)
{
    struct wake_conversion *conversion = &list->conversion;
    if (!list->value_is_due) {
        if (!wake_conversion_next(&list->format, list->traits, conversion) || !conversion->letter)
            return false;
        list->width_is_due = conversion->width == WAKE_FROM_ARGUMENT;
        list->precision_is_due = conversion->precision == WAKE_FROM_ARGUMENT;
    }
    list->value_is_due = list->width_is_due || list->precision_is_due;
    if (!list->value_is_due) {
        *next = (struct wake_parameter){conversion->type, conversion->position};
    } else if (list->width_is_due) {
        list->width_is_due = false;
        *next = (struct wake_parameter){WAKE_TYPE_WIDTH, conversion->width_position};
    } else {
        list->precision_is_due = false;
        *next = (struct wake_parameter){WAKE_TYPE_PRECISION, conversion->precision_position};
    }
    return true;
}

/* False at the end. Types that store nothing are listed too. */
static inline bool wake_next_type(struct wake_type_list *list, struct wake_parameter *next)
{
    if (list->format)
        return wake_next_format_type(list, next);
    if (list->letters && *list->letters) {
        *next = (struct wake_parameter){wake_type_of_letter(*list->letters++), 0};
        return true;
    }
    if (!list->given_count)
        return false;
    list->given_count--;
    *next = (struct wake_parameter){*list->given++, 0};
    return true;
}

#endif
