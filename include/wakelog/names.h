/*
 * Private to wakelog.h: tables of names. A name is looked up at the call and recorded as text, so a
 * trace keeps the names it was written with. Needs no library, so it serves the kernel and
 * WAKE_DISABLE too.
 */
#ifndef WAKELOG_NAMES_H
#define WAKELOG_NAMES_H

typedef unsigned long long wake_bits_;

struct wake_number_ {
    wake_bits_ wake_bits;
    int wake_is_signed, wake_is_narrow; /* after promotion */
};

#ifdef __cplusplus
extern "C++" {
template <class WakeT_> inline wake_number_ wake_number_of_(WakeT_ wake_value_)
{
    typedef typename wake_integer_<WakeT_>::wake_type wake_promoted;
    return {static_cast<wake_bits_>(wake_value_), static_cast<wake_promoted>(-1) < 1,
            sizeof(wake_promoted) == 4};
}
struct wake_constant_ {
    template <class WakeT_>
    constexpr wake_constant_(WakeT_ wake_value_) : wake_bits(static_cast<wake_bits_>(wake_value_))
    {
    }
    wake_bits_ wake_bits;
};
template <unsigned WakeSize_> struct wake_temporary_ {
    char *wake_text()
    {
        return wake_bytes;
    }
    char wake_bytes[WakeSize_];
};
}
#define WAKE_NUMBER_(value) wake_number_of_(value)
#define WAKE_BITS_(constant) (constant).wake_bits
#define WAKE_TEMPORARY_(size) wake_temporary_<size>().wake_text()
#else
typedef wake_wide_ wake_constant_;
#define WAKE_NUMBER_(value)                                                                       \
    (WAKE_EXTENSION_(struct wake_number_){                                                        \
        (wake_bits_) + (value),                                                                   \
        _Generic(+(value), unsigned : 0, unsigned long : 0, unsigned long long : 0, default : 1), \
        sizeof(+(value)) == 4 /* NOLINT(bugprone-sizeof-expression) */})
#define WAKE_BITS_(constant) ((wake_bits_)(constant))
#define WAKE_TEMPORARY_(size) ((char[size]){0})
#endif

struct wake_names_ {
    const wake_constant_ *wake_values;
    /* The list as text, before and after its macros are expanded. */
    const char *wake_typed, *wake_expanded;
    /* A state; where each name starts and its length; a hash table of twice as many cells. */
    unsigned *wake_index;
    unsigned wake_count;
    int wake_are_flags;
};

#ifdef __KERNEL__
#define WAKE_NAMES_MAX_ 256
#else
#define WAKE_NAMES_MAX_ 4096
#endif
#define WAKE_LEAST_(a, b) ((a) < (b) ? (a) : (b))

/* clang-format off */
#define WAKE_TABLE_(table, flags, typed, ...)                                                      \
    WAKE_EXTENSION_ static const wake_constant_ table##_values_[] WAKE_ATTRIBUTE_(__unused__) =    \
        {__VA_ARGS__};                                                                             \
    WAKE_EXTENSION_ enum {                                                                         \
        table##_count_ = sizeof table##_values_ / sizeof table##_values_[0],                       \
        table##_room_ = WAKE_LEAST_(sizeof typed + sizeof #__VA_ARGS__ + 32,                       \
                                    (flags) ? WAKE_NAMES_MAX_ : 256)                               \
    };                                                                                             \
    static unsigned table##_index_[1 + 4 * table##_count_] WAKE_ATTRIBUTE_(__unused__);            \
    WAKE_EXTENSION_ static const struct wake_names_ table WAKE_ATTRIBUTE_(__unused__) =            \
        {table##_values_, typed, #__VA_ARGS__, table##_index_, table##_count_, flags}

#define WAKE_NAME_TO_(buffer, size, table, value)                                                  \
    wake_name_to_(buffer, size, &table, WAKE_NUMBER_(value))
#ifdef __KERNEL__
#define WAKE_NAME_(table, value)                                                                   \
    WAKE_NAME_TO_(WAKE_TEMPORARY_(table##_room_), table##_room_, table, value)
#elif defined(WAKELOG_PORTABLE_H)
#define WAKE_NAME_(table, value) (WAKE_IGNORE_(&table, value), "")
#else
#define WAKE_NAME_(table, value)                                                                   \
    wake_name_for_(WAKE_HERE_, WAKE_TEMPORARY_(table##_room_), table##_room_, &table,              \
                   WAKE_NUMBER_(value))
#endif
/* clang-format on */

#include "lookup.h"

#endif
