/* Private to wakelog.h: what plain.h and listed.h share. */
#ifndef WAKELOG_SLOT_H
#define WAKELOG_SLOT_H

/* The bits of a switch for which a site calls wake_open: print, ask, and with a trace record. */
#ifdef WAKE_TIER_PLAIN_
#define WAKE_OPENING_BITS_ 0x82
#else
#define WAKE_OPENING_BITS_ 0x83
#endif

/* clang-format off */
/* Each copy of an inline function may have a slot of its own: they share one site. */
#ifdef __clang__
#define WAKE_ALLOW_STATIC_(...)                                                                    \
    _Pragma("clang diagnostic push")                                                               \
    _Pragma("clang diagnostic ignored \"-Wstatic-local-in-inline\"")                               \
    __VA_ARGS__                                                                                    \
    _Pragma("clang diagnostic pop")
#else
#define WAKE_ALLOW_STATIC_(...) __VA_ARGS__
#endif

/* `fill` is the call that fills an empty slot, and returns its switch. */
#define WAKE_OPEN_SLOT_(handle, slot, fill)                                                        \
    {                                                                                              \
        const uint8_t *wake_on_ = __atomic_load_n(&(slot)->wake_switch, __ATOMIC_ACQUIRE);         \
        if (__builtin_expect(!wake_on_, 0))                                                        \
            wake_on_ = fill;                                                                       \
        if (__builtin_expect(__atomic_load_n(wake_on_, __ATOMIC_RELAXED) & WAKE_OPENING_BITS_, 0)) \
            handle = wake_open(__atomic_load_n(&(slot)->wake_row, __ATOMIC_RELAXED));              \
    }
/* clang-format on */

#endif
