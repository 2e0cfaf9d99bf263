/*
 * Private to wakelog.h: sites with no assembly and no sections. site.h has the contract.
 *
 * A site is a static slot. Its first call hands its description to the library, which copies it and
 * fills the slot. The library keeps no pointer to the site, so its object may be unloaded.
 */
#ifndef WAKELOG_PLAIN_H
#define WAKELOG_PLAIN_H

/* The bits of a switch for which a site calls wake_open: print, ask, and with a trace record. */
#ifdef WAKE_TIER_PLAIN_
#define WAKE_OPENING_BITS_ 0x82
#else
#define WAKE_OPENING_BITS_ 0x83
#endif

#if defined(WAKE_PASSIVE) || defined(WAKE_TIER_PLAIN_)
#define WAKE_IS_PASSIVE_ 1
#else
#define WAKE_IS_PASSIVE_ 0
#endif

/* clang-format off */
#ifdef __cplusplus
/* A constexpr function may hold no static variable, but a lambda in it may. */
#define WAKE_SLOTS_(count)                                                                         \
    wake_slot_ *const wake_slots_ = [] { static wake_slot_ wake_all_[count]; return wake_all_; }();
#elif defined(__clang__)
/* Each copy of an inline function may have a slot of its own: they share one site. */
#define WAKE_SLOTS_(count)                                                                         \
    _Pragma("clang diagnostic push")                                                               \
    _Pragma("clang diagnostic ignored \"-Wstatic-local-in-inline\"")                               \
    static struct wake_slot_ wake_slots_[count];                                                   \
    _Pragma("clang diagnostic pop")
#else
#define WAKE_SLOTS_(count) static struct wake_slot_ wake_slots_[count];
#endif

#define WAKE_OPEN_SLOT_(handle, slot, level, detail, class_name, class_bit, kind, format)          \
    {                                                                                              \
        const uint8_t *wake_on_ = __atomic_load_n(&(slot)->wake_switch, __ATOMIC_ACQUIRE);         \
        if (__builtin_expect(!wake_on_, 0))                                                        \
            wake_on_ = wake_register(slot, "" format, __FILE__, __func__, WAKE_MODULE_,            \
                                     class_name, WAKE_SIGNATURE_, __LINE__,                        \
                                     (level) + (detail) * 0x100 + (class_bit) * 0x10000 +          \
                                         (kind) % 0x100 * 0x1000000,                               \
                                     WAKE_IS_PASSIVE_ + (kind) / 0x100);                           \
        if (__builtin_expect(__atomic_load_n(wake_on_, __ATOMIC_RELAXED) & WAKE_OPENING_BITS_, 0)) \
            handle = wake_open(__atomic_load_n(&(slot)->wake_row, __ATOMIC_RELAXED));              \
    }

#define WAKE_OPEN_ONE_(handle, ...)                                                                \
    {                                                                                              \
        WAKE_SLOTS_(1)                                                                             \
        WAKE_OPEN_SLOT_(handle, wake_slots_, __VA_ARGS__)                                          \
    }

#define WAKE_OPEN_NTH_(handle, index, rows, ...)                                                   \
    {                                                                                              \
        WAKE_SLOTS_(WAKE_LEVEL_TRACE)                                                              \
        WAKE_OPEN_SLOT_(handle, wake_slots_ + (index), (index) + 1, __VA_ARGS__)                   \
    }

#define WAKE_NOTE_(...) ((void)0)
/* clang-format on */

#endif
