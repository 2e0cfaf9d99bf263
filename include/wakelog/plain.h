/*
 * Private to wakelog.h: sites with no assembly and no sections. site.h has the contract.
 *
 * A site is a static slot. Its first call hands its description to the library, which copies it and
 * fills the slot. The library keeps no pointer to the site, so its object may be unloaded.
 */
#ifndef WAKELOG_PLAIN_H
#define WAKELOG_PLAIN_H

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
#else
#define WAKE_SLOTS_(count) WAKE_ALLOW_STATIC_(static struct wake_slot_ wake_slots_[count];)
#endif

#define WAKE_OPEN_PLAIN_(handle, slot, level, detail, class_name, class_bit, kind, format)         \
    WAKE_OPEN_SLOT_(handle, slot,                                                                  \
                    wake_register(slot, "" format, __FILE__, __func__, WAKE_MODULE_, class_name,   \
                                  WAKE_SIGNATURE_, __LINE__,                                       \
                                  (level) + (detail) * 0x100 + (class_bit) * 0x10000 +             \
                                      (kind) % 0x100 * 0x1000000,                                  \
                                  WAKE_IS_PASSIVE_ + (kind) / 0x100),                              \
                    0)

#define WAKE_OPEN_ONE_(handle, ...)                                                                \
    {                                                                                              \
        WAKE_SLOTS_(1)                                                                             \
        WAKE_OPEN_PLAIN_(handle, wake_slots_, __VA_ARGS__)                                         \
    }

#define WAKE_OPEN_NTH_(handle, index, rows, ...)                                                   \
    {                                                                                              \
        WAKE_SLOTS_(WAKE_LEVEL_TRACE)                                                              \
        WAKE_OPEN_PLAIN_(handle, wake_slots_ + (index), (index) + 1, __VA_ARGS__)                  \
    }

#define WAKE_NOTE_(...) ((void)0)
/* clang-format on */

#endif
