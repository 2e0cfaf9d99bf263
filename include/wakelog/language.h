/* Private to wakelog.h: one spelling for C, C++ and the kernel, quiet under strict warnings. */
#ifndef WAKELOG_LANGUAGE_H
#define WAKELOG_LANGUAGE_H

/* Wide enough for every signed and unsigned constant, so that converting one draws no warning. */
#ifdef __SIZEOF_INT128__
__extension__ typedef __int128 wake_wide_;
#else
typedef long long wake_wide_;
#endif

/* WAKE_INT_ takes any integer or enum, without -Wuseless-cast or -Wbad-function-cast. */
#ifdef __cplusplus
#define WAKE_CAST_(type, value) static_cast<type>(value)
#define WAKE_POINTER_(type, value) reinterpret_cast<type>(value)
#define WAKE_INT_(value) static_cast<int>(static_cast<wake_wide_>(value))
#define WAKE_NULL_ nullptr
#else
#define WAKE_CAST_(type, value) ((type)(value))
#define WAKE_POINTER_(type, value) ((type)(value))
#define WAKE_INT_(value) ((int)+(value))
#define WAKE_NULL_ ((void *)0)
#endif

#define WAKE_FIRST_(first, ...) first
#define WAKE_JOIN_(a, b) a##b

/* The constant `value`; outside its range it makes an array of negative size. */
#define WAKE_RANGE_(value, low, high) \
    ((value)*WAKE_CAST_(int, sizeof(char[(value) >= (low) && (value) <= (high) ? 1 : -1])))

#endif
