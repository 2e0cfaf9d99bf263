/* Private to wakelog.hpp: the letter of each C++ type, and what a site passes for it. */
#ifndef WAKELOG_BRACE_VALUE_HPP
#define WAKELOG_BRACE_VALUE_HPP

#include <cfloat>

#include "brace_enum.hpp"
#include "brace_formatter.hpp"

/* A std::string with any allocator, or a view of one from any library. */
template <class WakeT_, class = void> constexpr bool wake_is_string_ = false;
template <class WakeT_>
constexpr bool wake_is_string_<
    WakeT_, std::void_t<decltype(std::declval<const WakeT_ &>().find_first_of('a', 0)),
                        decltype(std::declval<const WakeT_ &>().size()),
                        decltype(std::declval<const WakeT_ &>().data())>> =
    std::is_convertible_v<decltype(std::declval<const WakeT_ &>().data()), const char *>;

template <class WakeT_, class... WakeSet_>
constexpr bool wake_is_one_of_ = (std::is_same_v<WakeT_, WakeSet_> || ...);

template <class WakeT_> constexpr char wake_integer_letter_()
{
    static_assert(!wake_is_one_of_<WakeT_, wchar_t, char16_t, char32_t>,
                  "wakelog: a wide character needs a cast");
    if (sizeof(WakeT_) <= 4)
        return std::is_signed_v<WakeT_> ? WAKE_INT32_ : WAKE_UINT32_;
    return std::is_signed_v<WakeT_> ? WAKE_INT64_ : WAKE_UINT64_;
}

template <class WakeLibrary_, class WakeT_> constexpr char wake_class_letter_()
{
    if constexpr (wake_is_string_<WakeT_>)
        return WAKE_VIEW_;
    else if constexpr (WakeLibrary_::template wake_formats<WakeT_> || wake_std_formats_<WakeT_>)
        return WAKE_FORMATTED_;
    else if constexpr (std::is_enum_v<WakeT_>)
        return std::is_signed_v<std::underlying_type_t<WakeT_>> ? WAKE_SIGNED_ENUM_
                                                                : WAKE_UNSIGNED_ENUM_;
    else {
        static_assert(std::is_convertible_v<const WakeT_ &, std::string_view>,
                      "wakelog: this argument needs a std::formatter or a fmt::formatter");
        return WAKE_VIEW_;
    }
}

/* As in {fmt}, a long double that is a pair of doubles counts as one. */
template <class WakeLibrary_, class WakeT_> constexpr char wake_letter_of_()
{
    if constexpr (std::is_same_v<WakeT_, bool>)
        return WAKE_BOOL_;
    else if constexpr (std::is_same_v<WakeT_, char>)
        return WAKE_CHAR_;
#ifdef __SIZEOF_INT128__
    else if constexpr (wake_is_one_of_<WakeT_, __int128_t, __uint128_t>)
        return std::is_same_v<WakeT_, __int128_t> ? WAKE_INT128_ : WAKE_UINT128_;
#endif
    else if constexpr (std::is_integral_v<WakeT_>)
        return wake_integer_letter_<WakeT_>();
    else if constexpr (wake_is_one_of_<WakeT_, float, double>)
        return std::is_same_v<WakeT_, float> ? WAKE_FLOAT_ : WAKE_DOUBLE_;
    else if constexpr (std::is_same_v<WakeT_, long double>)
        return LDBL_MANT_DIG == 64    ? WAKE_FLOAT80_
               : LDBL_MANT_DIG == 113 ? WAKE_FLOAT128_
                                      : WAKE_DOUBLE_;
    else if constexpr (wake_is_one_of_<std::decay_t<WakeT_>, char *, const char *>)
        return WAKE_C_STRING_;
    else if constexpr (std::is_pointer_v<WakeT_> || std::is_null_pointer_v<WakeT_>)
        return WAKE_ADDRESS_OF_;
    else
        return wake_class_letter_<WakeLibrary_, WakeT_>();
}

#ifndef WAKELOG_PORTABLE_H
/* A value of up to 128 bits, and for a long double the nearest double. Each word is big-endian. */
struct wake_wide_value_ {
    uint64_t wake_words[3];
    wake_view_ wake_view;

    WAKE_HELPER_ const void *wake_pass(uint64_t wake_high, uint64_t wake_low, size_t wake_count)
    {
        wake_words[0] = wake_high;
        wake_words[1] = wake_low;
#if __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
        for (size_t wake_i = 0; wake_i < wake_count; wake_i++)
            wake_words[wake_i] = __builtin_bswap64(wake_words[wake_i]);
#endif
        wake_view = {reinterpret_cast<const char *>(wake_words), wake_count * sizeof(uint64_t)};
        return &wake_view;
    }

    WAKE_HELPER_ const void *wake_pass(long double wake_value)
    {
        const bool wake_is_little = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__;
        const double wake_nearest = static_cast<double>(wake_value);
        uint64_t wake_bits[2] = {};
        __builtin_memcpy(wake_bits, &wake_value, LDBL_MANT_DIG == 64 ? 10 : sizeof wake_value);
        __builtin_memcpy(&wake_words[2], &wake_nearest, sizeof wake_nearest);
        return wake_pass(wake_bits[wake_is_little], wake_bits[!wake_is_little], 3);
    }
};

/* Room for what a site passes by address. It is a temporary, so it lasts until the call returns. */
template <char WakeLetter_> struct wake_carrier_ {
    template <class WakeT_> WAKE_HELPER_ static auto wake_pass(const WakeT_ &wake_value)
    {
        if constexpr (WakeLetter_ == WAKE_ADDRESS_OF_ || WakeLetter_ == WAKE_C_STRING_)
            return static_cast<std::decay_t<const WakeT_>>(wake_value);
        else if constexpr (WakeLetter_ == WAKE_FLOAT_ || WakeLetter_ == WAKE_DOUBLE_)
            return static_cast<double>(wake_value);
        else
            return +wake_value;
    }
};

template <> struct wake_carrier_<WAKE_VIEW_> {
    wake_view_ wake_view;

    template <class WakeT_> WAKE_HELPER_ const void *wake_pass(const WakeT_ &wake_value)
    {
        if constexpr (wake_is_string_<WakeT_>)
            wake_view = {wake_value.data(), wake_value.size()};
        else
            wake_pass<std::string_view>(wake_value);
        return &wake_view;
    }
};

template <> struct wake_carrier_<WAKE_SIGNED_ENUM_> {
    wake_named_view_ wake_named;

    template <class WakeT_> WAKE_HELPER_ const void *wake_pass(WakeT_ wake_value)
    {
        const std::string_view wake_name = wake_enum_<WakeT_>::wake_name(wake_value);
        wake_named = {{wake_name.data(), wake_name.size()}, static_cast<uint64_t>(wake_value)};
        return &wake_named;
    }
};

template <> struct wake_carrier_<WAKE_INT128_> : wake_wide_value_ {
    template <class WakeT_> WAKE_HELPER_ const void *wake_pass(WakeT_ wake_value)
    {
        return wake_wide_value_::wake_pass(static_cast<uint64_t>(wake_value >> 64),
                                           static_cast<uint64_t>(wake_value), 2);
    }
};

template <> struct wake_carrier_<WAKE_UNSIGNED_ENUM_> : wake_carrier_<WAKE_SIGNED_ENUM_> {
};
template <> struct wake_carrier_<WAKE_UINT128_> : wake_carrier_<WAKE_INT128_> {
};
template <> struct wake_carrier_<WAKE_FLOAT80_> : wake_wide_value_ {
};
template <> struct wake_carrier_<WAKE_FLOAT128_> : wake_wide_value_ {
};
template <> struct wake_carrier_<WAKE_FORMATTED_> : wake_carrier_<WAKE_VIEW_> {
};
#endif

#endif
