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

/* `fill` fills an empty slot, and returns its switch. A switch that is `direct` needs no call. */
#define WAKE_OPEN_SLOT_(handle, slot, fill, direct)                                                \
    {                                                                                              \
        const uint8_t *wake_on_ = __atomic_load_n(&(slot)->wake_switch, __ATOMIC_ACQUIRE);         \
        uint8_t wake_value_ = 0;                                                                   \
        if (__builtin_expect(!wake_on_, 0))                                                        \
            wake_on_ = fill;                                                                       \
        wake_value_ = __atomic_load_n(wake_on_, __ATOMIC_RELAXED);                                 \
        if (__builtin_expect(wake_value_ & WAKE_OPENING_BITS_, 0)) {                               \
            handle = __atomic_load_n(&(slot)->wake_row, __ATOMIC_RELAXED);                         \
            if (wake_value_ != (direct))                                                           \
                handle = wake_open(handle);                                                        \
        }                                                                                          \
    }
/* clang-format on */

#endif
