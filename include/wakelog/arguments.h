/*
 * Private to wakelog.h: WAKE_EMIT_(handle, format, ...) calls the entry point that suits the types
 * of its arguments. The call is one full expression, so temporaries last. wake_emit_list is always
 * compiled, for -Wformat.
 */
#ifndef WAKELOG_ARGUMENTS_H
#define WAKELOG_ARGUMENTS_H

/* clang-format off */
#ifdef __cplusplus
extern "C++" {
/* Nothing here is always_inline, which a function with a CPU target of its own would refuse. */
#define WAKE_HELPER_ __attribute__((__no_instrument_function__)) inline

/* How a type travels. The widths are 4 for an int, 8 for a word, and 16 for neither. */
template <class WakeT_, class WakeU_ = typename wake_integer_<WakeT_>::wake_type>
struct wake_passed_ {
    static constexpr unsigned wake_width = sizeof(WakeU_) > 8 ? 16 : sizeof(WakeU_);
    WAKE_HELPER_ static uint64_t wake_word(WakeT_ wake_value)
    {
        return wake_width == 4 ? static_cast<uint32_t>(wake_value)
                               : static_cast<uint64_t>(wake_value);
    }
};
template <class WakeT_> struct wake_passed_real_ {
    static constexpr unsigned wake_width = 8;
    WAKE_HELPER_ static uint64_t wake_word(WakeT_ wake_value)
    {
        union { double wake_real; uint64_t wake_bits; } wake_both = {static_cast<double>(wake_value)};
        return wake_both.wake_bits;
    }
};
template <class WakeT_> struct wake_passed_pointer_ {
    static constexpr unsigned wake_width = 8;
    WAKE_HELPER_ static uint64_t wake_word(WakeT_ wake_value)
    {
        return reinterpret_cast<uintptr_t>(wake_value);
    }
};
template <class WakeT_> struct wake_argument_ : wake_passed_<WakeT_> {};
template <class WakeT_> struct wake_argument_<WakeT_ *> : wake_passed_pointer_<WakeT_ *> {};
template <> struct wake_argument_<decltype(nullptr)> : wake_passed_pointer_<decltype(nullptr)> {};
template <> struct wake_argument_<float> : wake_passed_real_<float> {};
template <> struct wake_argument_<double> : wake_passed_real_<double> {};
template <> struct wake_argument_<long double> { static constexpr unsigned wake_width = 16; };
template <class WakeT_, class WakeC_> struct wake_argument_<WakeT_ WakeC_::*> {
    static constexpr unsigned wake_width = 16;
};

template <class... WakeT_> struct wake_widths_ { static constexpr unsigned wake_all = 0; };
template <class WakeT_, class... WakeRest_> struct wake_widths_<WakeT_, WakeRest_...> {
    static constexpr unsigned wake_all =
        wake_argument_<WakeT_>::wake_width | wake_widths_<WakeRest_...>::wake_all;
};

template <size_t WakeCount_, unsigned WakeWidths_> struct wake_entry_ {
    template <class... WakeT_>
    WAKE_HELPER_ static void wake_call(wake_handle_ wake_at, WakeT_... wake_values)
    {
        /* The site's row has the format, and the caller has had it checked. */
        void (*const wake_unchecked)(wake_handle_, const char *, ...) = wake_emit_list;
        wake_unchecked(wake_at, "", wake_values...);
    }
};
#define WAKE_TYPED_ENTRY_(count, widths, word, function)                                           \
    template <> struct wake_entry_<count, widths> {                                                \
        template <class... WakeT_>                                                                 \
        WAKE_HELPER_ static void wake_call(wake_handle_ wake_at, WakeT_... wake_values)            \
        {                                                                                          \
            function(wake_at, word(wake_argument_<WakeT_>::wake_word(wake_values))...);            \
        }                                                                                          \
    };
#define WAKE_TYPED_ENTRIES_(count)                                                                 \
    WAKE_TYPED_ENTRY_(count, 4, static_cast<uint32_t>, wake_emit_ints_##count)                     \
    WAKE_TYPED_ENTRY_(count, 8, , wake_emit_##count)                                               \
    template <> struct wake_entry_<count, 12> : wake_entry_<count, 8> {};
WAKE_TYPED_ENTRY_(0, 0, , wake_emit_0)
WAKE_TYPED_ENTRIES_(1) WAKE_TYPED_ENTRIES_(2) WAKE_TYPED_ENTRIES_(3)
WAKE_TYPED_ENTRIES_(4) WAKE_TYPED_ENTRIES_(5) WAKE_TYPED_ENTRIES_(6)

template <class... WakeT_>
WAKE_HELPER_ void wake_emit_(wake_handle_ wake_at, const char *, WakeT_... wake_values)
{
    wake_entry_<sizeof...(WakeT_), wake_widths_<WakeT_...>::wake_all>::wake_call(wake_at,
                                                                                 wake_values...);
}
}

#define WAKE_EMIT_(...)                                                                            \
    if ((false))                                                                                   \
        wake_emit_list(__VA_ARGS__);                                                               \
    else                                                                                           \
        ::wake_emit_(__VA_ARGS__);

#else
/* `? :` promotes bit-fields and decays arrays. It never evaluates x, even for a pointer to a VLA. */
#define WAKE_DECLARE_(n, x)                                                                        \
    typedef __typeof__(_Generic(0 ? (x) : 0, int: 0U, unsigned: 0U, long long: 0ULL,               \
                                unsigned long long: 0ULL, float: 0.0, double: 0.0,                 \
                                long double: 0.0L, default: (uintptr_t)0)) wake_type_##n;
#define WAKE_WIDTH_(n, x) | (sizeof(wake_type_##n) > 8 ? 16 : sizeof(wake_type_##n))
#define WAKE_WORD_(n, x)                                                                           \
    , (union {                                                                                     \
        wake_type_##n wake_value;                                                                  \
        __typeof__(__builtin_choose_expr(sizeof(wake_type_##n) == 4, 0U, 0ULL)) wake_bits;         \
    }){(wake_type_##n)(1 ? (x) : 0)}.wake_bits

#define WAKE_EACH_1_(m, a) m(1, a)
#define WAKE_EACH_2_(m, a, ...) m(2, a) WAKE_EACH_1_(m, __VA_ARGS__)
#define WAKE_EACH_3_(m, a, ...) m(3, a) WAKE_EACH_2_(m, __VA_ARGS__)
#define WAKE_EACH_4_(m, a, ...) m(4, a) WAKE_EACH_3_(m, __VA_ARGS__)
#define WAKE_EACH_5_(m, a, ...) m(5, a) WAKE_EACH_4_(m, __VA_ARGS__)
#define WAKE_EACH_6_(m, a, ...) m(6, a) WAKE_EACH_5_(m, __VA_ARGS__)

#define WAKE_EMIT_NONE_(count, handle, format)                                                     \
    if ((0))                                                                                       \
        wake_emit_list(handle, format);                                                            \
    else                                                                                           \
        wake_emit_0(handle);
#define WAKE_EMIT_FEW_(count, handle, format, ...)                                                 \
    WAKE_EACH_##count##_(WAKE_DECLARE_, __VA_ARGS__)                                               \
    enum { wake_widths_ = 0 WAKE_EACH_##count##_(WAKE_WIDTH_, __VA_ARGS__) };                      \
    if (wake_widths_ >= 16)                                                                        \
        wake_emit_list(handle, format, __VA_ARGS__);                                               \
    else                                                                                           \
        __builtin_choose_expr(wake_widths_ == 4, wake_emit_ints_##count, wake_emit_##count)(       \
            handle WAKE_EACH_##count##_(WAKE_WORD_, __VA_ARGS__));
#define WAKE_EMIT_MANY_(count, ...) wake_emit_list(__VA_ARGS__);

/*
 * The seventh argument after the format is one of the names WAKE_HAS_n_, or else the program's own.
 * Only the first kind expands when "()" follows it, and so pushes WAKE_EMIT_MANY_ aside.
 */
#define WAKE_HAS_0_() ~, WAKE_EMIT_NONE_, 0
#define WAKE_HAS_1_() ~, WAKE_EMIT_FEW_, 1
#define WAKE_HAS_2_() ~, WAKE_EMIT_FEW_, 2
#define WAKE_HAS_3_() ~, WAKE_EMIT_FEW_, 3
#define WAKE_HAS_4_() ~, WAKE_EMIT_FEW_, 4
#define WAKE_HAS_5_() ~, WAKE_EMIT_FEW_, 5
#define WAKE_HAS_6_() ~, WAKE_EMIT_FEW_, 6
#define WAKE_SEVENTH_(format, a, b, c, d, e, f, seventh, ...) seventh()
#define WAKE_UNWRAP_(...) __VA_ARGS__
#define WAKE_APPLY_(macro, ...) macro(__VA_ARGS__)
#define WAKE_TAKE_(all, probe, macro, count, ...) WAKE_APPLY_(macro, count, WAKE_UNWRAP_ all)
#define WAKE_CHOOSE_(...) WAKE_TAKE_(__VA_ARGS__)
#define WAKE_EMIT_(handle, ...)                                                                    \
    WAKE_CHOOSE_((handle, __VA_ARGS__),                                                            \
                 WAKE_SEVENTH_(__VA_ARGS__, WAKE_HAS_6_, WAKE_HAS_5_, WAKE_HAS_4_, WAKE_HAS_3_,    \
                               WAKE_HAS_2_, WAKE_HAS_1_, WAKE_HAS_0_, ~),                          \
                 WAKE_EMIT_MANY_, ~, ~)
#endif
/* clang-format on */

#endif
