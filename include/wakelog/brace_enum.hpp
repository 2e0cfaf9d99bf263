/*
 * Private to wakelog.hpp: the names of an enum, with no table from the program. The compiler spells
 * a template's arguments in __PRETTY_FUNCTION__, as "Color::red" or "(Color)7", so one template is
 * given every value that is likely, and its name is read at compile time.
 */
#ifndef WAKELOG_BRACE_ENUM_HPP
#define WAKELOG_BRACE_ENUM_HPP

#include <string_view>
#include <type_traits>
#include <utility>

#include "brace_field.h"

/* The values tried are -128 to 1023, then each higher bit alone. */
enum { WAKE_ENUM_LOW_ = 128, WAKE_ENUM_RUN_ = 128 + 1024, WAKE_ENUM_FIRST_BIT_ = 10 };

/* A cast would be no constant beyond the range of an enum that has no fixed type. */
#if __has_builtin(__builtin_bit_cast)
#define WAKE_ENUM_FROM_(type, number) __builtin_bit_cast(type, number)
#else
#define WAKE_ENUM_FROM_(type, number) static_cast<type>(number)
#endif

template <class WakeU_> struct wake_tried_ {
    static constexpr unsigned wake_low = std::is_signed_v<WakeU_> ? WAKE_ENUM_LOW_ : 0;
    static constexpr unsigned wake_run = std::is_same_v<WakeU_, bool> ? 2
                                         : sizeof(WakeU_) == 1
                                             ? 256
                                             : WAKE_ENUM_RUN_ - WAKE_ENUM_LOW_ + wake_low;
    static constexpr unsigned wake_count =
        wake_run + (sizeof(WakeU_) > 1 ? 8 * sizeof(WakeU_) - WAKE_ENUM_FIRST_BIT_ : 0);

    static constexpr WakeU_ wake_value(unsigned wake_at)
    {
        return static_cast<WakeU_>(wake_at < wake_run
                                       ? wake_at + 0ULL - wake_low
                                       : 1ULL << (wake_at - wake_run + WAKE_ENUM_FIRST_BIT_));
    }

    /* wake_count for a value that was not tried. */
    static unsigned wake_place(WakeU_ wake_number)
    {
        const wake_bits_ wake_at = static_cast<wake_bits_>(wake_number) + wake_low;
        unsigned wake_bit = wake_run;
        if (wake_at < wake_run)
            return static_cast<unsigned>(wake_at);
        while (wake_bit < wake_count && wake_value(wake_bit) != wake_number)
            wake_bit++;
        return wake_bit;
    }
};

/*
 * A class holds the values. For those of a function template, clang would make the casts after all.
 */
template <auto...> struct wake_values_;

template <class WakeList_> constexpr auto wake_spell_()
{
    return __PRETTY_FUNCTION__;
}

/* The values as a type, which enums share. */
template <class WakeU_, unsigned... WakeAt_>
constexpr auto wake_list_tried_(std::integer_sequence<unsigned, WakeAt_...>)
{
    return static_cast<wake_values_<wake_tried_<WakeU_>::wake_value(WakeAt_)...> *>(nullptr);
}

template <class WakeE_, auto... WakeNumbers_>
constexpr const char *wake_spell_tried_(wake_values_<WakeNumbers_...> *)
{
    return wake_spell_<wake_values_<WAKE_ENUM_FROM_(WakeE_, WakeNumbers_)...>>();
}

constexpr bool wake_is_in_name_(char wake_c)
{
    return wake_is_digit_(wake_c) || wake_c == '_' || wake_c == '$' || wake_c & 0x80 ||
           ((wake_c | 0x20) >= 'a' && (wake_c | 0x20) <= 'z');
}

/* Reads "... wake_values_<a, b>]". */
struct wake_spelling_ {
    const char *wake_at;
    std::ptrdiff_t wake_cast_size = 0; /* of "(Color)", once one has been seen */
    const char *wake_end = wake_at + __builtin_strlen(wake_at);

    constexpr explicit wake_spelling_(const char *wake_all) : wake_at(wake_all)
    {
        constexpr std::string_view wake_label = "wake_values_<";
        wake_at += std::string_view(wake_all).find(wake_label) + wake_label.size();
    }

    /* Returns how many it passed. Most values have no name, so this is where the time goes. */
    constexpr unsigned wake_skip_unnamed()
    {
        const std::ptrdiff_t wake_leap = wake_cast_size - 1;
        const char *const wake_text = wake_at;
        const std::ptrdiff_t wake_last = wake_leap > 0 ? wake_end - wake_at - 32 : 0;
        std::ptrdiff_t wake_i = wake_leap;
        unsigned wake_count = 0;
        for (; wake_i > 0 && wake_i < wake_last && wake_text[wake_i] == ')' &&
               wake_text[wake_i + 1] <= '9' && wake_text[wake_i + 1] >= '-';
             wake_count++) {
            for (wake_i += 2; wake_text[wake_i] != ',';)
                wake_i++;
            wake_i += wake_leap + 2;
        }
        wake_at += wake_i - wake_leap;
        return wake_count;
    }

    constexpr void wake_skip_character()
    {
        while (*wake_at != '\'')
            wake_at += *wake_at == '\\' ? 2 : 1;
        wake_at++;
    }

    constexpr void wake_skip_value()
    {
        for (int wake_depth = 0; wake_at < wake_end - 2 && (wake_depth || *wake_at != ',');) {
            const char wake_c = *wake_at++;
            if (wake_c == '\'')
                wake_skip_character();
            wake_depth += (wake_c == '(' || wake_c == '<') - (wake_c == ')' || wake_c == '>');
        }
    }

    /* Empty if the next value has none. */
    constexpr std::string_view wake_next_name()
    {
        const char *const wake_start = wake_at;
        wake_skip_value();
        const char *wake_name = wake_at;
        while (wake_is_in_name_(wake_name[-1]))
            wake_name--;
        const std::string_view wake_word(wake_name, static_cast<size_t>(wake_at - wake_name));
        const bool wake_is_cast = wake_name[-1] == ')';
        wake_at += 2;
        if (wake_is_cast)
            wake_cast_size = wake_name - wake_start;
        return wake_is_cast || wake_is_digit_(*wake_name) ? std::string_view() : wake_word;
    }
};

template <unsigned WakeCount_> struct wake_found_names_ {
    std::string_view wake_names[WakeCount_] = {};
    unsigned wake_first = 0, wake_end = 0; /* the places that have names lie between */
    size_t wake_bytes = 0;

    constexpr explicit wake_found_names_(wake_spelling_ wake_in)
    {
        for (unsigned wake_i = 0; wake_i < WakeCount_; wake_i += 1 + wake_in.wake_skip_unnamed()) {
            const std::string_view wake_name = wake_in.wake_next_name();
            if (wake_name.empty())
                continue;
            wake_names[wake_i] = wake_name;
            wake_bytes += wake_name.size();
            wake_first = wake_end ? wake_first : wake_i;
            wake_end = wake_i + 1;
        }
    }
};

/* What is left of them in the binary. Name n runs from wake_starts[n] to wake_starts[n + 1]. */
template <unsigned WakeCount_, size_t WakeBytes_> struct wake_kept_names_ {
    std::conditional_t<(WakeBytes_ > 0xffff), unsigned, unsigned short>
        wake_starts[WakeCount_ + 1] = {};
    char wake_text[WakeBytes_ + 1] = {};

    template <class WakeFound_> constexpr explicit wake_kept_names_(const WakeFound_ &wake_found)
    {
        for (unsigned wake_i = 0; wake_i != WakeCount_; wake_i++) {
            auto wake_to = wake_starts[wake_i];
            for (const char wake_c : wake_found.wake_names[wake_found.wake_first + wake_i])
                wake_text[wake_to++] = wake_c;
            wake_starts[wake_i + 1] = wake_to;
        }
    }
};

/* Hidden, or its data would keep a plugin from being unloaded. */
template <class WakeE_> struct WAKE_ATTRIBUTE_(__visibility__("hidden")) wake_enum_ {
    using wake_number = std::underlying_type_t<WakeE_>;
    using wake_tried = wake_tried_<wake_number>;

    static std::string_view wake_name(WakeE_ wake_value)
    {
        constexpr wake_found_names_<wake_tried::wake_count> wake_found(
            wake_spelling_(wake_spell_tried_<WakeE_>(wake_list_tried_<wake_number>(
                std::make_integer_sequence<unsigned, wake_tried::wake_count>()))));
        constexpr unsigned wake_first = wake_found.wake_first;
        constexpr unsigned wake_count = wake_found.wake_end - wake_first;
        static constexpr wake_kept_names_<wake_count, wake_found.wake_bytes> wake_kept(wake_found);
        const unsigned wake_at =
            wake_tried::wake_place(static_cast<wake_number>(wake_value)) - wake_first;
        if (wake_at + 1ULL > wake_count)
            return "";
        const size_t wake_start = wake_kept.wake_starts[wake_at];
        return {wake_kept.wake_text + wake_start, wake_kept.wake_starts[wake_at + 1] - wake_start};
    }
};

#endif
