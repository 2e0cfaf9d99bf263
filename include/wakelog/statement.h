/*
 * Private to wakelog.h: how a statement becomes a site. WAKE_INFO("up %d", port) is, in effect,
 *
 *     if (a switch byte is not 0) {
 *         const struct wake_site *site = the address of a description;
 *         if (its switch does not say "ask first" || (site = wake_gate(site)))
 *             wake_emit(site, "up %d", port);
 *     }
 *
 * A removed site is the same inside `if (0)`, so its format and arguments are still checked.
 */
#ifndef WAKELOG_STATEMENT_H
#define WAKELOG_STATEMENT_H

#include "site.h"

enum { wake_class_NONE };

/* WAKE_NAME uses this variable, so outside a site the compiler's error gives the reason. */
#define WAKE_HERE_ wake_name_is_only_for_arguments_of_a_site_

/* clang-format off */

/* The site if it is on, else NULL. The rest are detail, class name, class bit, kind and format. */
#define WAKE_FIXED_(level, ...)                                                                    \
    (WAKE_RARELY_(WAKE_ROWS_(int, WAKE_TEST_, 1, level, __VA_ARGS__))                              \
         ? wake_open_(WAKE_ROWS_(const struct wake_site *, WAKE_ADDRESS_, 1, level, __VA_ARGS__))  \
         : WAKE_NULL_)

/*
 * Names x if it is a constant expression, else 0. The front end decides, so inlining cannot change
 * the list of sites. In C gcc defers __builtin_constant_p, but x * 0 is a null pointer only if x is
 * constant.
 */
#ifdef __cplusplus
#define WAKE_CONSTANT_(name, x)                                                                    \
    constexpr int name = __builtin_constant_p(x) ? WAKE_INT_(x) : 0
#else
#define WAKE_CONSTANT_(name, x)                                                                    \
    enum { name = __builtin_choose_expr(__builtin_types_compatible_p(                              \
        __typeof__(1 ? (void *)((intptr_t)+(x) * 0) : (int *)8), int *), (x), 0) }
#endif

/* For a level that WAKE_CONSTANT_ has named `constant`: whether it is built, and its site if on. */
#define WAKE_KEPT_(constant)                                                                       \
    (WAKE_KEPT_LEVEL_ == 5 || (WAKE_KEPT_LEVEL_ > 0 && (constant) <= WAKE_KEPT_LEVEL_))
#define WAKE_FIND_(constant, level, kind, format)                                                  \
    ((constant) >= 1 && (constant) <= 5                                                            \
         ? WAKE_FIXED_((constant) & 7, 1, "", 0, kind, format)                                     \
         : wake_pick_(WAKE_ROWS_(const struct wake_site *, WAKE_ADDRESS_, WAKE_KEPT_LEVEL_,        \
                                 1, 1, "", 0, kind, format),                                       \
                      WAKE_KEPT_LEVEL_, WAKE_INT_(level)))

/* Each use stands in __extension__, which lets %p take any pointer and %s a uint8_t string. */
#define WAKE_CALL_(kept, find, function, ...)                                                      \
    if (kept) {                                                                                    \
        const struct wake_site *const WAKE_HERE_ = find;                                           \
        if (WAKE_HERE_)                                                                            \
            function(WAKE_HERE_, __VA_ARGS__);                                                     \
    }

#define WAKE_AT_(level, detail, class_name, class_bit, ...)                                        \
    __extension__({                                                                                \
        WAKE_CALL_((level) <= WAKE_KEPT_LEVEL_,                                                    \
                   WAKE_FIXED_(level, detail, class_name, class_bit, WAKE_KIND_LOG_,               \
                               WAKE_FIRST_(__VA_ARGS__, 0)),                                       \
                   wake_emit, __VA_ARGS__)                                                         \
    })
#define WAKE_PLAIN_(level, ...) WAKE_AT_(level, 1, "", 0, __VA_ARGS__)

#define WAKE_LOG_(level, ...)                                                                      \
    __extension__({                                                                                \
        WAKE_CONSTANT_(wake_log_level_, level);                                                    \
        WAKE_CALL_(WAKE_KEPT_(wake_log_level_),                                                    \
                   WAKE_FIND_(wake_log_level_, level, WAKE_KIND_LOG_, WAKE_FIRST_(__VA_ARGS__, 0)),\
                   wake_emit, __VA_ARGS__)                                                         \
    })

#define WAKE_HEX_(level, label, bytes, length)                                                     \
    __extension__({                                                                                \
        WAKE_CONSTANT_(wake_hex_level_, level);                                                    \
        WAKE_CALL_(WAKE_KEPT_(wake_hex_level_),                                                    \
                   WAKE_FIND_(wake_hex_level_, level, WAKE_KIND_HEX_, label),                      \
                   wake_emit_bytes, bytes, length)                                                 \
    })

/* Decided outside the statement expression, so that gcc -O0 drops what a removed guard guards. */
#if WAKE_KEPT_LEVEL_ == WAKE_LEVEL_TRACE
#define WAKE_GUARD_(level) WAKE_ASK_(level)
#else
#define WAKE_GUARD_(level)                                                                         \
    (WAKE_KEPT_LEVEL_ > 0 &&                                                                       \
     !(__builtin_constant_p(level) && WAKE_INT_(level) > WAKE_KEPT_LEVEL_) && WAKE_ASK_(level))
#endif
#define WAKE_ASK_(level)                                                                           \
    __extension__({                                                                                \
        WAKE_CONSTANT_(wake_guard_level_, level);                                                  \
        WAKE_KEPT_(wake_guard_level_) &&                                                           \
            WAKE_FIND_(wake_guard_level_, level, WAKE_KIND_GUARD_, "(enabled)") != WAKE_NULL_;     \
    })

#define WAKE_MARK_(kind, format)                                                                   \
    __extension__({                                                                                \
        WAKE_CALL_(WAKE_KEPT_LEVEL_ == WAKE_LEVEL_TRACE,                                           \
                   WAKE_FIXED_(WAKE_LEVEL_TRACE, 1, "", 0, kind, format), wake_emit_mark, 0)       \
    })

/* The variable remembers the entry, so an exit pairs with it even if the switch flips between. */
#if WAKE_KEPT_LEVEL_ == WAKE_LEVEL_TRACE
#define WAKE_SCOPE_(n)                                                                             \
    const struct wake_site *WAKE_JOIN_(wake_scope_, n)                                             \
        __attribute__((__cleanup__(wake_leave_), __unused__)) =                                    \
        wake_enter_(WAKE_FIXED_(WAKE_LEVEL_TRACE, 1, "", 0, WAKE_KIND_SCOPE_, "[]"))
#else
#define WAKE_SCOPE_(n) enum { WAKE_JOIN_(wake_scope_, n) }
#endif
/* clang-format on */

WAKE_INLINE_ const struct wake_site *wake_enter_(const struct wake_site *wake_at_)
{
    if (wake_at_)
        wake_emit_mark(wake_at_, 0);
    return wake_at_;
}

WAKE_INLINE_ void wake_leave_(const struct wake_site **wake_at_)
{
    if (__builtin_expect(*wake_at_ != WAKE_NULL_, 0))
        wake_emit_mark(*wake_at_, 1);
}

#endif
