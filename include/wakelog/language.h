/* Private to wakelog.h: one spelling for C, C++ and the kernel, quiet under strict warnings. */
#ifndef WAKELOG_LANGUAGE_H
#define WAKELOG_LANGUAGE_H

#if defined(__GNUC__) || defined(__clang__)
#define WAKE_GNU_
#define WAKE_ATTRIBUTE_(...) __attribute__((__VA_ARGS__))
#define WAKE_EXTENSION_ __extension__
#else
#define WAKE_ATTRIBUTE_(...)
#define WAKE_EXTENSION_
#endif

/* Wide enough for every signed and unsigned constant, so that converting one draws no warning. */
#ifdef __SIZEOF_INT128__
WAKE_EXTENSION_ typedef __int128 wake_wide_;
#else
typedef long long wake_wide_;
#endif

/* WAKE_INT_ and WAKE_COUNT_ take any integer or enum, without -Wuseless-cast or
 * -Wbad-function-cast. */
#ifdef __cplusplus
#define WAKE_CAST_(type, value) static_cast<type>(value)
#define WAKE_POINTER_(type, value) reinterpret_cast<type>(value)
#define WAKE_INT_(value) static_cast<int>(static_cast<wake_wide_>(value))
#define WAKE_COUNT_(value) static_cast<uint64_t>(static_cast<wake_wide_>(value))
#define WAKE_NULL_ nullptr
#else
#define WAKE_CAST_(type, value) ((type)(value))
#define WAKE_POINTER_(type, value) ((type)(value))
#define WAKE_INT_(value) ((int)+(value))
#define WAKE_COUNT_(value) ((uint64_t) + (value))
#define WAKE_NULL_ ((void *)0)
#endif

#ifdef __cplusplus
/* The type to which an integer or an enum is promoted. */
extern "C++" {
template <class WakeT_, bool = __is_enum(WakeT_)> struct wake_integer_ {
    static_assert(!__is_class(WakeT_) && !__is_union(WakeT_),
                  "a printf format cannot take an object: for a string, pass c_str()");
    typedef decltype(+WakeT_()) wake_type;
};
template <class WakeT_>
struct wake_integer_<WakeT_, true> : wake_integer_<__underlying_type(WakeT_)> {
};
}
#endif

#define WAKE_FIRST_(first, ...) first
#define WAKE_JOIN_(a, b) a##b

/* The constant `value`; outside its range it makes an array of negative size. */
#define WAKE_RANGE_(value, low, high) \
    ((value)*WAKE_CAST_(int, sizeof(char[(value) >= (low) && (value) <= (high) ? 1 : -1])))

#endif
