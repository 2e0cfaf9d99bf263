/*
 * Private to wakelog.hpp: fields that a type's own formatter writes, at the call. {fmt} is never
 * included here. Each site looks whether the program has included it by then, in whichever version.
 */
#ifndef WAKELOG_BRACE_FORMATTER_HPP
#define WAKELOG_BRACE_FORMATTER_HPP

#include <exception>
#include <iterator>
#include <string>
#include <string_view>
#include <type_traits>
#if __cplusplus >= 202002L && __has_include(<format>)
#include <format>
#endif

#include "brace_field.h"

#ifdef __cpp_lib_format
template <class WakeT_>
constexpr bool wake_std_formats_ = std::is_default_constructible_v<std::formatter<WakeT_, char>>;
#else
template <class WakeT_> constexpr bool wake_std_formats_ = false;
#endif

template <class WakeT_, class = void> constexpr bool wake_has_format_as_ = false;
template <class WakeT_>
constexpr bool
    wake_has_format_as_<WakeT_, std::void_t<decltype(format_as(std::declval<const WakeT_ &>()))>> =
        true;

struct wake_without_fmt_ {
    static constexpr bool wake_is_there = wake_std_formats_<int>;
    template <class WakeT_> static constexpr bool wake_formats = false;
};

template <template <class, class, class> class WakeFormatter_> struct wake_with_fmt_ {
    static constexpr bool wake_is_there = true;
    template <class WakeT_>
    static constexpr bool wake_formats =
        std::is_default_constructible_v<WakeFormatter_<WakeT_, char, void>> ||
        wake_has_format_as_<WakeT_>;
};

/* clang-format off */
/* WAKE_IF_FMT_(a, b) is `a` where FMT_VERSION is a macro. Elsewhere its name pushes `b` forward. */
#define WAKE_LACKS_FMT_VERSION ~, ~
#define WAKE_THIRD_(a, b, c, ...) c
#define WAKE_THIRD_OF_(...) WAKE_THIRD_(__VA_ARGS__)
#define WAKE_LACKS_(version) WAKE_JOIN_(WAKE_LACKS_, version)
#define WAKE_IF_FMT_(with, without) WAKE_THIRD_OF_(WAKE_LACKS_(FMT_VERSION), without, with, ~)

#define WAKE_LIBRARY_ WAKE_IF_FMT_(::wake_with_fmt_<::fmt::formatter>, ::wake_without_fmt_)
#define WAKE_CALL_FMT_                                                                             \
    WAKE_IF_FMT_(([](auto wake_out_, const char *wake_field_, const auto &wake_value_) {           \
        ::fmt::vformat_to(wake_out_, ::fmt::string_view(wake_field_),                              \
                          ::fmt::format_args(::fmt::make_format_args(wake_value_)));               \
    }), 0)
/* clang-format on */

template <class WakeLibrary_, class WakeFmt_, class WakeT_>
void wake_run_formatter_(std::string &wake_out, [[maybe_unused]] const WakeFmt_ &wake_fmt,
                         [[maybe_unused]] const char *wake_field, const WakeT_ &wake_value)
{
    if constexpr (WakeLibrary_::template wake_formats<WakeT_>) {
        wake_fmt(std::back_inserter(wake_out), wake_field, wake_value);
    } else {
        static_assert(wake_std_formats_<WakeT_>,
                      "wakelog: this argument needs a std::formatter or a fmt::formatter");
#ifdef __cpp_lib_format
        wake_out = std::vformat(wake_field, std::make_format_args(wake_value));
#endif
    }
}

/* A formatter that refuses its spec, or fails, leaves its reason in the record. */
template <class WakeLibrary_, class WakeFmt_, class WakeT_>
void wake_format_field_(std::string &wake_out, const WakeFmt_ &wake_fmt,
                        const std::string &wake_field, const WakeT_ &wake_value)
{
#ifdef __cpp_exceptions
    try {
        wake_run_formatter_<WakeLibrary_>(wake_out, wake_fmt, wake_field.c_str(), wake_value);
    } catch (const std::exception &wake_error) {
        wake_out.assign("[format error: ").append(wake_error.what()).append("]");
    }
#else
    wake_run_formatter_<WakeLibrary_>(wake_out, wake_fmt, wake_field.c_str(), wake_value);
#endif
}

/* The fields of a format, each as a format of its own, with nested amounts filled in. */
struct wake_fields_ {
    wake_scan_ wake_in;
    const long long *wake_amounts; /* by argument */
    std::string wake_field;

    void wake_add_amount()
    {
        const long long wake_amount = wake_amounts[wake_scan_nested_(&wake_in)];
        /* As a width, 0 would read as the flag. */
        if (wake_amount > 0 || wake_field.back() == '.')
            wake_field += std::to_string(wake_amount);
    }

    void wake_copy_spec()
    {
        wake_field = "{:";
        while (wake_spec_goes_on_(&wake_in))
            if (*wake_in.wake_at == '{')
                wake_add_amount();
            else
                wake_field += *wake_in.wake_at++;
        wake_field += '}';
        wake_close_field_(&wake_in);
    }

    /* Sets `wake_field`, and returns its argument; WAKE_NONE_ at the end. */
    int wake_next()
    {
        for (const char *wake_start = wake_in.wake_at; *wake_start; wake_start = wake_in.wake_at) {
            if (wake_scan_text_(&wake_in) != wake_start)
                continue;
            const int wake_index = wake_open_field_(&wake_in);
            wake_copy_spec();
            return wake_index;
        }
        return WAKE_NONE_;
    }
};

#endif
