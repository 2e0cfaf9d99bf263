/*
 * Private to wakelog.h: sites on Windows. site.h has the contract.
 *
 * Each is a slot, as in plain.h, behind a listing that describes it. The library finds the listings
 * of a program or DLL by searching its data as it is loaded. Sections would not do: g++ drops the
 * section of a template's variable, and assembly for PE cannot leave a section and come back.
 */
#ifndef WAKELOG_LISTED_H
#define WAKELOG_LISTED_H

#include <stdlib.h>

#ifdef WAKE_PASSIVE
#define WAKE_IS_PASSIVE_ 1
#else
#define WAKE_IS_PASSIVE_ 0
#endif

/* clang-format off */
/* Without optimisation gcc keeps the variables of dead code, so those get no mark and no text. */
#define WAKE_LISTED_(name, slots, count, func, signature, level, detail, class_name, class_bit,    \
                     kind, format)                                                                 \
    struct { struct wake_listing_ wake_listing; struct wake_slot_ wake_slots[slots]; } name = {    \
        {(count) != 0 ? WAKE_LISTING_MARK_ : 0, &name.wake_listing, (count) != 0 ? "" format : "", \
         __FILE__, func, WAKE_MODULE_, class_name, signature, __LINE__,                            \
         (level) + (detail) * 0x100 + (class_bit) * 0x10000 + (kind) % 0x100 * 0x1000000,          \
         WAKE_IS_PASSIVE_ + (kind) / 0x100, count, 0, 0},                                          \
        {{WAKE_NULL_, WAKE_NULL_}}};

/* Declares `wake_listed_`, which points to such a pair. */
#ifdef __cplusplus
/* A constexpr function may hold no static variable, but a lambda in it may. */
#define WAKE_LIST_(slots, count, level, detail, class_name, ...)                                   \
    constexpr const char *wake_func_ = __func__, *wake_signature_ = WAKE_SIGNATURE_;               \
    constexpr const char *wake_class_name_ = class_name;                                           \
    auto *const wake_listed_ = [] {                                                                \
        static WAKE_LISTED_(wake_pair_, slots, count, +wake_func_, +wake_signature_, level, detail,\
                            +wake_class_name_, __VA_ARGS__)                                        \
        return &wake_pair_;                                                                        \
    }();
#else
#define WAKE_LIST_(slots, count, ...)                                                              \
    WAKE_ALLOW_STATIC_(                                                                            \
        static WAKE_LISTED_(wake_pair_, slots, count, __func__, __func__, __VA_ARGS__))            \
    __typeof__(wake_pair_) *const wake_listed_ = &wake_pair_;
#endif

#define WAKE_OPEN_LISTED_(handle, index)                                                           \
    WAKE_OPEN_SLOT_(handle, wake_listed_->wake_slots + (index),                                    \
                    wake_register_listed(&wake_listed_->wake_listing, index),                       \
                    __atomic_load_n(&wake_listed_->wake_listing.wake_direct, __ATOMIC_RELAXED))

#define WAKE_OPEN_ONE_(handle, level, ...)                                                         \
    {                                                                                              \
        WAKE_LIST_(1, (level) > 0 && (level) <= WAKE_KEPT_LEVEL_, level, __VA_ARGS__)              \
        WAKE_OPEN_LISTED_(handle, 0)                                                               \
    }

#define WAKE_OPEN_NTH_(handle, index, rows, ...)                                                   \
    {                                                                                              \
        WAKE_LIST_(WAKE_LEVEL_TRACE, rows, 1, __VA_ARGS__)                                         \
        WAKE_OPEN_LISTED_(handle, index)                                                           \
    }

#define WAKE_NOTE_(...)                                                                            \
    __attribute__((__used__)) static WAKE_LISTED_(wake_pair_, 1, 1, "", "", __VA_ARGS__) (void)0
/* clang-format on */

#ifndef WAKE_RUNTIME_
#ifdef __cplusplus
extern "C" {
#endif

/* How many of the object's units have been constructed: active ones, then passive ones. */
#ifdef __clang__ /* for its warnings; gcc would then drop the attribute */
extern int wake_units_[2];
#endif
__attribute__((__selectany__)) int wake_units_[2] = {0, 0};

__attribute__((__no_instrument_function__)) static void wake_unload_(void)
{
    wake_unload_listed(wake_units_);
}

/* Microsoft's C runtime runs no destructor functions, but each DLL has its own atexit. */
__attribute__((__constructor__(101), __no_instrument_function__)) static void wake_load_(void)
{
    if (wake_units_[WAKE_IS_PASSIVE_]++)
        return;
    wake_load_listed(wake_units_, WAKE_IS_PASSIVE_);
    if (!wake_units_[!WAKE_IS_PASSIVE_])
        atexit(wake_unload_);
}

#ifdef __cplusplus
}
#endif
#endif

#endif
