/*
 * Private to wakelog.hpp: how a brace statement becomes a site. WAKE_INFO_FMT("up {}", port) is
 * the site of statement.h with the letters "i" in its row, and calls the same entry points.
 */
#ifndef WAKELOG_BRACE_SITE_HPP
#define WAKELOG_BRACE_SITE_HPP

#include <cerrno>

#include "brace_check.hpp"
#include "brace_value.hpp"

/* Hidden, so that a row can reach it with no relocation. */
template <char... WakeLetters_> struct WAKE_ATTRIBUTE_(__visibility__("hidden")) wake_letters_ {
    static constexpr char wake_text[] = {WakeLetters_..., '\0'};
};

template <class WakeLibrary_, class... WakeT_> struct wake_arguments_ {
    using wake_indexes = std::index_sequence_for<WakeT_...>;

    static constexpr wake_uses_ wake_check(const char *wake_format)
    {
        constexpr char wake_letters[] = {wake_letter_of_<WakeLibrary_, WakeT_>()..., '\0'};
        return wake_check_(wake_format, wake_letters, sizeof...(WakeT_),
                           WakeLibrary_::wake_is_there);
    }
};

template <class WakeLibrary_, class... WakeT_>
constexpr wake_arguments_<WakeLibrary_, std::remove_cv_t<WakeT_>...> *
wake_arguments_of_(const char *, const WakeT_ &...)
{
    return nullptr;
}

#ifndef WAKELOG_PORTABLE_H
template <class WakeList_, wake_bits_ WakeFormatted_, wake_bits_ WakeAddresses_, class WakeIndexes_,
          class WakeRepeats_>
struct wake_indexed_call_;

template <class WakeLibrary_, class... WakeT_, wake_bits_ WakeFormatted_, wake_bits_ WakeAddresses_,
          size_t... WakeAt_, size_t... WakeRepeat_>
struct wake_indexed_call_<wake_arguments_<WakeLibrary_, WakeT_...>, WakeFormatted_, WakeAddresses_,
                          std::index_sequence<WakeAt_...>, std::index_sequence<WakeRepeat_...>> {
    template <size_t WakeI_, class WakeU_> static constexpr char wake_letter()
    {
        if (WakeFormatted_ >> WakeI_ % 64 & 1)
            return WAKE_FORMATTED_;
        if (WakeAddresses_ >> WakeI_ % 64 & 1)
            return WAKE_ADDRESS_OF_;
        return wake_letter_of_<WakeLibrary_, WakeU_>();
    }

    using wake_letters =
        wake_letters_<wake_letter<WakeAt_, WakeT_>()...,
                      static_cast<char>(WAKE_FORMATTED_AGAIN_ + 0 * WakeRepeat_)...>;

    static constexpr bool wake_has_formatter =
        ((wake_letter<WakeAt_, WakeT_>() == WAKE_FORMATTED_) || ...);

    /* The lambda that calls {fmt} has a type for each site, so only those that need it name it. */
    template <class... WakeU_, bool WakeIsRaw_ = !wake_has_formatter>
    WAKE_HELPER_ static std::enable_if_t<WakeIsRaw_>
    wake_emit(wake_handle_ wake_site, const void *, const char *, const WakeU_ &...wake_values)
    {
        wake_emit_(wake_site, "",
                   wake_carrier_<wake_letter<WakeAt_, WakeT_>()>().wake_pass(wake_values)...);
    }

    template <class WakeU_> static long long wake_amount(const WakeU_ &wake_value)
    {
        if constexpr (std::is_integral_v<WakeU_>)
            return static_cast<long long>(wake_value);
        else
            return 0;
    }

    template <char WakeLetter_, class WakeFmt_, class WakeU_>
    static void wake_format(std::string &wake_out, const WakeFmt_ &wake_fmt,
                            const std::string &wake_field, const WakeU_ &wake_value)
    {
        if constexpr (WakeLetter_ == WAKE_FORMATTED_)
            wake_format_field_<WakeLibrary_>(wake_out, wake_fmt, wake_field, wake_value);
    }

    template <char WakeLetter_, class WakeU_>
    static const auto &wake_either(const std::string &wake_text, const WakeU_ &wake_value)
    {
        if constexpr (WakeLetter_ == WAKE_FORMATTED_)
            return wake_text;
        else
            return wake_value;
    }

    template <class WakeFmt_, class... WakeU_, bool WakeIsRaw_ = !wake_has_formatter>
    static std::enable_if_t<!WakeIsRaw_> wake_emit(wake_handle_ wake_site, const WakeFmt_ *wake_fmt,
                                                   const char *wake_text,
                                                   const WakeU_ &...wake_values)
    {
        const int wake_error = errno;
        const long long wake_amounts[] = {wake_amount(wake_values)...};
        std::string wake_texts[sizeof...(WakeT_) + sizeof...(WakeRepeat_)];
        wake_fields_ wake_fields = {{wake_text, 0, 0, WAKE_SOUND_}, wake_amounts, {}};
        size_t wake_spare = sizeof...(WakeT_);
        for (wake_bits_ wake_seen = 0; const int wake_next = wake_fields.wake_next() + 1;) {
            const size_t wake_at = static_cast<size_t>(wake_next - 1);
            if (!(WakeFormatted_ >> wake_at & 1))
                continue;
            std::string &wake_out = wake_texts[wake_seen >> wake_at & 1 ? wake_spare++ : wake_at];
            wake_seen |= 1ULL << wake_at;
            ((wake_at == WakeAt_ ? wake_format<wake_letter<WakeAt_, WakeT_>()>(
                                       wake_out, *wake_fmt, wake_fields.wake_field, wake_values)
                                 : void()),
             ...);
        }
        errno = wake_error;
        wake_emit_(
            wake_site, "",
            wake_carrier_<wake_letter<WakeAt_, WakeT_>()>().wake_pass(
                wake_either<wake_letter<WakeAt_, WakeT_>()>(wake_texts[WakeAt_], wake_values))...,
            wake_carrier_<WAKE_VIEW_>().wake_pass(wake_texts[sizeof...(WakeT_) + WakeRepeat_])...);
    }
};

/* The call of a site. Sites whose arguments have the same types and uses share one. */
template <class WakeList_, wake_bits_ WakeFormatted_, wake_bits_ WakeAddresses_,
          size_t WakeRepeats_>
struct wake_brace_call_
    : wake_indexed_call_<WakeList_, WakeFormatted_, WakeAddresses_,
                         typename WakeList_::wake_indexes, std::make_index_sequence<WakeRepeats_>> {
};
#endif

/* clang-format off */
/* The types come from a call that never runs. In decltype, an argument could hold no lambda. */
#define WAKE_CHECK_FMT_(...)                                                                       \
    [[maybe_unused]] auto *const wake_list_ =                                                      \
        (true) ? nullptr : ::wake_arguments_of_<WAKE_LIBRARY_>(__VA_ARGS__);                       \
    using wake_types_ = ::std::remove_pointer_t<decltype(wake_list_)>;                             \
    constexpr ::wake_uses_ wake_use_ = wake_types_::wake_check("" WAKE_FIRST_(__VA_ARGS__, 0));    \
    static_assert(sizeof(::wake_verdict_<wake_use_.wake_fault>) > 0);

#ifdef WAKELOG_PORTABLE_H
#define WAKE_PLAIN_FMT_(level, ...) do { (void)sizeof(level); WAKE_CHECK_FMT_(__VA_ARGS__) } while (0)
#define WAKE_LOG_FMT_ WAKE_PLAIN_FMT_
#else
#define WAKE_BRACE_KIND_ (WAKE_KIND_LOG_ + WAKE_ROW_BRACES_ * 0x100)
#define WAKE_BRACES_(kept, find, ...)                                                              \
    if (kept) {                                                                                    \
        wake_handle_ WAKE_HERE_ = nullptr;                                                         \
        WAKE_CHECK_FMT_(__VA_ARGS__)                                                               \
        using wake_call_ = ::wake_brace_call_<wake_types_, wake_use_.wake_formatted,               \
                                              wake_use_.wake_as_address, wake_use_.wake_repeats>;  \
        find                                                                                       \
        if (WAKE_HERE_) {                                                                          \
            const auto wake_fmt_ = WAKE_CALL_FMT_;                                                 \
            wake_call_::wake_emit(WAKE_HERE_, &wake_fmt_, __VA_ARGS__);                            \
        }                                                                                          \
    }                                                                                              \
    (void)0;

#define WAKE_PLAIN_FMT_(level, ...)                                                                \
    __extension__({                                                                                \
        WAKE_BRACES_((level) <= WAKE_KEPT_LEVEL_,                                                  \
                     WAKE_FIXED_(WAKE_HERE_, level, 1, wake_call_::wake_letters::wake_text, 0,     \
                                 WAKE_BRACE_KIND_, WAKE_FIRST_(__VA_ARGS__, 0)),                   \
                     __VA_ARGS__)                                                                  \
    })

#define WAKE_LOG_FMT_(level, ...)                                                                  \
    __extension__({                                                                                \
        WAKE_CONSTANT_(wake_level_, level);                                                        \
        WAKE_BRACES_(WAKE_KEPT_(wake_level_),                                                      \
                     WAKE_FIND_(WAKE_HERE_, wake_level_, level,                                    \
                                wake_call_::wake_letters::wake_text, WAKE_BRACE_KIND_,             \
                                WAKE_FIRST_(__VA_ARGS__, 0)),                                      \
                     __VA_ARGS__)                                                                  \
    })
#endif
/* clang-format on */

#endif
