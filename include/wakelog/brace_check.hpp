/* Private to wakelog.hpp: checks a brace format against its arguments, at compile time. */
#ifndef WAKELOG_BRACE_CHECK_HPP
#define WAKELOG_BRACE_CHECK_HPP

#include "brace_field.h"

/* What a format asks of its arguments. Bit n of each set stands for argument n. */
struct wake_uses_ {
    wake_fault_ wake_fault;
    wake_bits_ wake_as_address; /* a C string under {:p} */
    wake_bits_ wake_as_value;
    wake_bits_ wake_as_amount;
    wake_bits_ wake_local; /* under {:L} */
    wake_bits_ wake_formatted;
    unsigned wake_repeats; /* fields that show a formatted argument once more */
};

constexpr bool wake_is_among_(char wake_c, const char *wake_set)
{
    while (*wake_set && *wake_set != wake_c)
        wake_set++;
    return *wake_set;
}

constexpr bool wake_is_whole_(char wake_letter)
{
    return wake_is_among_(wake_letter, "iuIUwW");
}

constexpr bool wake_spec_suits_(const wake_spec_ &wake_spec, char wake_letter)
{
    const char wake_type = wake_spec.wake_type;
    const bool wake_has_precision = wake_spec.wake_precision.wake_number != WAKE_NONE_ ||
                                    wake_spec.wake_precision.wake_argument != WAKE_NONE_;
    const bool wake_is_plain =
        !wake_spec.wake_sign && !wake_spec.wake_alternate && !wake_spec.wake_zeros;
    const bool wake_has_base = wake_is_among_(wake_type, "dxXobB");
    if (wake_is_whole_(wake_letter))
        return !wake_has_precision && (!wake_type || wake_has_base || wake_type == 'c');
    switch (wake_letter) {
    case WAKE_BOOL_:
        return !wake_has_precision &&
               (wake_has_base || (!wake_spec.wake_sign && (!wake_type || wake_type == 's')));
    case WAKE_CHAR_:
        return !wake_has_precision &&
               (wake_has_base ||
                (wake_is_plain && (!wake_type || wake_is_among_(wake_type, "c?"))));
    case WAKE_SIGNED_ENUM_:
    case WAKE_UNSIGNED_ENUM_:
        return wake_has_base ? !wake_has_precision
                             : wake_is_plain && (!wake_type || wake_type == 's');
    case WAKE_ADDRESS_OF_:
        return wake_is_plain && !wake_has_precision && !wake_spec.wake_local &&
               (!wake_type || wake_type == 'p');
    case WAKE_C_STRING_:
    case WAKE_VIEW_:
        return wake_is_plain && !wake_spec.wake_local &&
               (!wake_type || wake_is_among_(wake_type, wake_letter == WAKE_VIEW_ ? "s?" : "s?p"));
    default:
        return !wake_type || wake_is_among_(wake_type, "aAeEfFgG");
    }
}

struct wake_checker_ {
    wake_scan_ wake_in;
    const char *wake_letters;
    int wake_count;
    wake_uses_ wake_uses;
    unsigned wake_fields[WAKE_VALUES_MAX_]; /* how many show each argument */

    constexpr bool wake_has(int wake_index)
    {
        if (wake_index >= wake_count)
            wake_refuse_(&wake_in, WAKE_TOO_FEW_);
        return wake_index != WAKE_NONE_ && !wake_in.wake_fault;
    }

    constexpr void wake_check_amount(int wake_index)
    {
        if (!wake_has(wake_index))
            return;
        wake_uses.wake_as_amount |= 1ULL << wake_index;
        if (!wake_is_whole_(wake_letters[wake_index]))
            wake_refuse_(&wake_in, WAKE_WRONG_WIDTH_);
    }

    constexpr void wake_check_own_spec(int wake_index)
    {
        wake_uses.wake_formatted |= 1ULL << wake_index;
        while (wake_spec_goes_on_(&wake_in))
            if (*wake_in.wake_at == '{')
                wake_check_amount(wake_scan_nested_(&wake_in));
            else
                wake_in.wake_at++;
    }

    constexpr void wake_check_spec(int wake_index)
    {
        const wake_spec_ wake_spec = wake_scan_spec_(&wake_in);
        if (*wake_in.wake_at == '}' && !wake_spec_suits_(wake_spec, wake_letters[wake_index]))
            wake_refuse_(&wake_in, WAKE_WRONG_TYPE_);
        wake_check_amount(wake_spec.wake_width.wake_argument);
        wake_check_amount(wake_spec.wake_precision.wake_argument);
        if (wake_spec.wake_type == 'p' && wake_letters[wake_index] == WAKE_C_STRING_)
            wake_uses.wake_as_address |= 1ULL << wake_index;
        else
            wake_uses.wake_as_value |= 1ULL << wake_index;
        if (wake_spec.wake_local && !wake_is_among_(wake_letters[wake_index], "eE"))
            wake_uses.wake_local |= 1ULL << wake_index;
    }

    constexpr void wake_check_field()
    {
        const int wake_index = wake_open_field_(&wake_in);
        if (!wake_has(wake_index))
            return;
        wake_fields[wake_index]++;
        if (wake_letters[wake_index] == WAKE_FORMATTED_)
            wake_check_own_spec(wake_index);
        else if (*wake_in.wake_at != '}')
            wake_check_spec(wake_index);
        else
            wake_uses.wake_as_value |= 1ULL << wake_index;
        wake_close_field_(&wake_in);
    }

    /* Only a formatter knows the C++ locale, or can show a string and its address too. */
    constexpr void wake_choose_formatted(bool wake_has_library)
    {
        wake_uses.wake_formatted |= wake_uses.wake_as_address & wake_uses.wake_as_value;
        if (wake_has_library)
            wake_uses.wake_formatted |= wake_uses.wake_local & ~wake_uses.wake_as_amount;
        for (int wake_i = 0; wake_uses.wake_formatted && wake_i < wake_count; wake_i++)
            if (wake_uses.wake_formatted >> wake_i & 1)
                wake_uses.wake_repeats += wake_fields[wake_i] - 1U;
    }
};

constexpr wake_uses_ wake_check_(const char *wake_format, const char *wake_letters, int wake_count,
                                 bool wake_has_library)
{
    wake_checker_ wake_it = {{wake_format, 0, 0, WAKE_SOUND_}, wake_letters, wake_count, {}, {}};
    wake_scan_ &wake_in = wake_it.wake_in;
    if (wake_count > WAKE_VALUES_MAX_)
        wake_refuse_(&wake_in, WAKE_OVER_LIMIT_);
    while (*wake_in.wake_at && !wake_in.wake_fault) {
        const char *const wake_start = wake_in.wake_at;
        if (wake_scan_text_(&wake_in) == wake_start)
            wake_it.wake_check_field();
    }
    if (!wake_in.wake_has_index && wake_in.wake_automatic < wake_count)
        wake_refuse_(&wake_in, WAKE_TOO_MANY_);
    if (!wake_in.wake_fault)
        wake_it.wake_choose_formatted(wake_has_library);
    if (wake_count + static_cast<int>(wake_it.wake_uses.wake_repeats) > WAKE_VALUES_MAX_)
        wake_refuse_(&wake_in, WAKE_OVER_LIMIT_);
    return wake_in.wake_fault ? wake_uses_{wake_in.wake_fault, 0, 0, 0, 0, 0, 0}
                              : wake_it.wake_uses;
}

template <wake_fault_ WakeFault_> struct wake_verdict_ {
    static_assert(WakeFault_ != WAKE_LONE_BRACE_,
                  "wakelog: a brace has no partner; write {{ or }} for the character");
    static_assert(WakeFault_ != WAKE_BAD_INDEX_,
                  "wakelog: a field starts with a number or a colon; arguments have no names");
    static_assert(WakeFault_ != WAKE_MIXED_INDEXES_, "wakelog: the format mixes {} with {0}");
    static_assert(WakeFault_ != WAKE_BAD_SPEC_,
                  "wakelog: a spec is [[fill]align][sign][#][0][width][.precision][L][type]");
    static_assert(WakeFault_ != WAKE_TOO_FEW_, "wakelog: too few arguments for the format");
    static_assert(WakeFault_ != WAKE_TOO_MANY_, "wakelog: more arguments than the format has {}");
    static_assert(WakeFault_ != WAKE_WRONG_TYPE_,
                  "wakelog: a spec does not suit the type of its argument");
    static_assert(WakeFault_ != WAKE_WRONG_WIDTH_,
                  "wakelog: a width or precision must be an integer");
    static_assert(WakeFault_ != WAKE_OVER_LIMIT_, "wakelog: a site takes up to 64 values");
};

#endif
