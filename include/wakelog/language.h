/* Private to wakelog.h: one spelling for C, C++ and the kernel, quiet under strict warnings. */
#ifndef WAKELOG_LANGUAGE_H
#define WAKELOG_LANGUAGE_H

#ifdef __cplusplus
#define WAKE_CAST_(type, value) static_cast<type>(value)
#define WAKE_POINTER_(type, value) reinterpret_cast<type>(value)
#define WAKE_NULL_ nullptr
#else
#define WAKE_CAST_(type, value) ((type)(value))
#define WAKE_POINTER_(type, value) ((type)(value))
#define WAKE_NULL_ ((void *)0)
#endif

#define WAKE_FIRST_(first, ...) first
#define WAKE_JOIN_(a, b) a##b

/* The constant `value`; outside its range it makes an array of negative size. */
#define WAKE_RANGE_(value, low, high) \
    ((value)*WAKE_CAST_(int, sizeof(char[(value) >= (low) && (value) <= (high) ? 1 : -1])))

#endif
