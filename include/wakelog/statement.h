/*
 * Private to wakelog.h: how a statement becomes a site. WAKE_INFO("up %d", port) is, in effect,
 *
 *     if (a switch byte is not "off") {
 *         wake_handle_ site = the address of a description;
 *         if (its switch says "record" || (site = wake_open(site)))
 *             wake_emit_ints_1(site, port);
 *     }
 *
 * A removed site is the same inside `if (0)`, so its format and arguments are still checked.
 * These are macros alone: a function's attributes or pragmas could refuse an inline helper.
 */
#ifndef WAKELOG_STATEMENT_H
#define WAKELOG_STATEMENT_H

#include "site.h"

#include "arguments.h"

enum { wake_class_NONE };

/* WAKE_NAME uses this variable, so outside a site the compiler's error gives the reason. */
#define WAKE_HERE_ wake_name_is_only_for_arguments_of_a_site_

/* clang-format off */

/*
 * WAKE_CONSTANT_ names x if it is a constant expression, else 0. The front end decides, so inlining
 * cannot change the list of sites. In C gcc defers __builtin_constant_p, but x * 0 is a null pointer
 * only if x is constant. While a constant expression is evaluated, every site is off.
 */
#ifdef __cplusplus
#define WAKE_CONSTANT_(name, x) constexpr int name = __builtin_constant_p(x) ? WAKE_INT_(x) : 0
#define WAKE_IF_RUNNING_ if (!__builtin_is_constant_evaluated())
#else
#define WAKE_CONSTANT_(name, x)                                                                    \
    enum { name = __builtin_choose_expr(__builtin_types_compatible_p(                              \
        __typeof__(1 ? (void *)((intptr_t)+(x) * 0) : (int *)8), int *), (x), 0) }
#define WAKE_IF_RUNNING_
#endif

/* Sets `handle` if the site is on. The rest are level, detail, class name, class bit, kind, format. */
#define WAKE_FIXED_(handle, ...) WAKE_IF_RUNNING_ { WAKE_OPEN_ONE_(handle, __VA_ARGS__) }

/* For a level that WAKE_CONSTANT_ has named `constant`: whether it is built, and its site if on. */
#define WAKE_KEPT_(constant)                                                                       \
    (WAKE_KEPT_LEVEL_ == 5 || (WAKE_KEPT_LEVEL_ > 0 && (constant) <= WAKE_KEPT_LEVEL_))
#define WAKE_IS_LEVEL_(constant) ((constant) >= 1 && (constant) <= 5)
#define WAKE_FIND_(handle, constant, level, class_name, kind, format)                              \
    if (WAKE_IS_LEVEL_(constant)) {                                                                \
        WAKE_FIXED_(handle, WAKE_IS_LEVEL_(constant) * (constant), 1, class_name, 0, kind, format) \
    } else {                                                                                       \
        int wake_row_ = WAKE_INT_(level);                                                          \
        wake_row_ = wake_row_ < 1 ? 0 : wake_row_ > 5 ? 4 : wake_row_ - 1;                         \
        WAKE_IF_RUNNING_ {                                                                         \
            if (wake_row_ < WAKE_KEPT_LEVEL_) {                                                    \
                WAKE_OPEN_NTH_(handle, wake_row_, !WAKE_IS_LEVEL_(constant) * WAKE_KEPT_LEVEL_, 1, \
                               class_name, 0, kind, format)                                        \
            }                                                                                      \
        }                                                                                          \
    }

/* Each use stands in __extension__, which lets %p take any pointer and %s a uint8_t string. */
#define WAKE_CALL_(kept, find, ...)                                                                \
    if (kept) {                                                                                    \
        wake_handle_ WAKE_HERE_ = WAKE_NULL_;                                                      \
        find                                                                                       \
        if (WAKE_HERE_) {                                                                          \
            __VA_ARGS__                                                                            \
        }                                                                                          \
    }                                                                                              \
    (void)0; /* clang evaluates a statement expression only if it ends in an expression */

#define WAKE_AT_(level, detail, class_name, class_bit, ...)                                        \
    __extension__({                                                                                \
        WAKE_CALL_((level) <= WAKE_KEPT_LEVEL_,                                                    \
                   WAKE_FIXED_(WAKE_HERE_, level, detail, class_name, class_bit, WAKE_KIND_LOG_,   \
                               WAKE_FIRST_(__VA_ARGS__, 0)),                                       \
                   WAKE_EMIT_(WAKE_HERE_, __VA_ARGS__))                                            \
    })
#define WAKE_PLAIN_(level, ...) WAKE_AT_(level, 1, "", 0, __VA_ARGS__)

/* A site of any level, constant or not. The rest are the statements to run if it is on. */
#define WAKE_ANY_LEVEL_(level, kind, format, ...)                                                  \
    __extension__({                                                                                \
        WAKE_CONSTANT_(wake_level_, level);                                                        \
        WAKE_CALL_(WAKE_KEPT_(wake_level_),                                                        \
                   WAKE_FIND_(WAKE_HERE_, wake_level_, level, "", kind, format), __VA_ARGS__)      \
    })

#define WAKE_LOG_(level, ...)                                                                      \
    WAKE_ANY_LEVEL_(level, WAKE_KIND_LOG_, WAKE_FIRST_(__VA_ARGS__, 0),                            \
                    WAKE_EMIT_(WAKE_HERE_, __VA_ARGS__))

#define WAKE_EVERY_(level, n, ...)                                                                 \
    WAKE_ANY_LEVEL_(level, WAKE_KIND_LOG_ + WAKE_ROW_COUNTED_ * 0x100, WAKE_FIRST_(__VA_ARGS__, 0),\
                    WAKE_HERE_ = wake_count_call(WAKE_HERE_, WAKE_COUNT_(n));                      \
                    if (WAKE_HERE_) { WAKE_EMIT_(WAKE_HERE_, __VA_ARGS__) })

#define WAKE_LOG_WITH_(level, formatter, ...)                                                      \
    WAKE_ANY_LEVEL_(level, WAKE_KIND_TEXT_, WAKE_FIRST_(__VA_ARGS__, 0),                           \
                    wake_emit_with(WAKE_HERE_, formatter, __VA_ARGS__);)

#define WAKE_HEX_(level, label, bytes, length)                                                     \
    WAKE_ANY_LEVEL_(level, WAKE_KIND_HEX_, label, wake_emit_bytes(WAKE_HERE_, bytes, length);)

#define WAKE_ASK_(level)                                                                           \
    __extension__({                                                                                \
        WAKE_CONSTANT_(wake_guard_level_, level);                                                  \
        wake_handle_ wake_guard_ = WAKE_NULL_;                                                     \
        if (WAKE_KEPT_(wake_guard_level_)) {                                                       \
            WAKE_FIND_(wake_guard_, wake_guard_level_, level, "", WAKE_KIND_GUARD_, "(enabled)")   \
        }                                                                                          \
        wake_guard_ != WAKE_NULL_;                                                                 \
    })
/* Decided outside the statement expression, so that gcc -O0 drops what a removed guard guards. */
#define WAKE_ASK_IF_KEPT_(level)                                                                   \
    (WAKE_KEPT_LEVEL_ > 0 &&                                                                       \
     !(__builtin_constant_p(level) && WAKE_INT_(level) > WAKE_KEPT_LEVEL_) && WAKE_ASK_(level))

#define WAKE_MARK_(kind, format)                                                                   \
    __extension__({                                                                                \
        WAKE_CALL_(WAKE_KEPT_LEVEL_ == WAKE_LEVEL_TRACE,                                           \
                   WAKE_FIXED_(WAKE_HERE_, WAKE_LEVEL_TRACE, 1, "", 0, kind, format),              \
                   wake_emit_0(WAKE_HERE_);)                                                       \
    })

/* The variable remembers the entry, so an exit pairs with it even if the switch flips between. */
#define WAKE_KEPT_SCOPE_(n)                                                                        \
    struct wake_scope_ WAKE_JOIN_(wake_scope_, n)                                                  \
        __attribute__((__cleanup__(wake_leave_), __unused__)) = __extension__({                    \
            struct wake_scope_ wake_entered_ = {WAKE_NULL_, 0};                                    \
            WAKE_FIXED_(wake_entered_.wake_handle, WAKE_LEVEL_TRACE, 1, "", 0, WAKE_KIND_SCOPE_,   \
                        "[]")                                                                      \
            if (wake_entered_.wake_handle)                                                         \
                wake_entered_.wake_mark = wake_emit_enter(wake_entered_.wake_handle);              \
            wake_entered_;                                                                         \
        })

/* Tells `wakelog why` that this source file has lost some sites. */
#define WAKE_NOTE_REMOVED_(n)                                                                      \
    __attribute__((__used__, __no_instrument_function__)) static void                              \
    WAKE_JOIN_(wake_removed_, n)(void)                                                             \
    {                                                                                              \
        __extension__({                                                                            \
            WAKE_NOTE_(WAKE_KEPT_LEVEL_, 1, "", 0, WAKE_KIND_REMOVED_, __BASE_FILE__);             \
        });                                                                                        \
    }
/* clang-format on */

/*
 * A cleanup must be a function. Not static, which a C99 inline function may not call. Where the
 * compiler does not inline it, C takes the library's copy.
 */
#ifdef __cplusplus
#define WAKE_INLINE_ WAKE_HELPER_
#elif defined(WAKE_RUNTIME_)
WAKE_API_ void wake_leave_(struct wake_scope_ *);
#else
#define WAKE_INLINE_ extern __inline__ __attribute__((__gnu_inline__, __no_instrument_function__))
#endif

#ifndef WAKE_RUNTIME_
WAKE_INLINE_ void wake_leave_(struct wake_scope_ *wake_at_)
{
    if (__builtin_expect(wake_at_->wake_handle != WAKE_NULL_, 0))
        wake_emit_leave(wake_at_->wake_handle, wake_at_->wake_mark);
}
#endif

#endif
