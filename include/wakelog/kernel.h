/*
 * Private to wakelog.h: the same statements in a kernel module. Each is a dynamic debug site, and
 * prints through printk. WAKE_AT(WAKE_LEVEL_TRACE, 3, RING, "put %d", n) in the module "demo" is
 * listed in the control file with the format
 *
 *     put %d <wake:T3L 04 RING demo>
 *
 * That tag is never printed. It gives the level, the detail and the kind of site, the class with
 * its bit, and the module, for none of which the kernel has a place. With WAKE_KERNEL_RECORD
 * a "+" follows the kind, and wakelog.ko records or prints the calls.
 */
#ifndef WAKELOG_KERNEL_H
#define WAKELOG_KERNEL_H

#ifdef WAKE_KERNEL_RECORD
#include "kernel_record.h"
#define WAKE_TAG_MARK_ '+'
#define WAKE_PRINTED_LEVEL_ WAKE_LEVEL_WARN
#define WAKE_SITE_CONST_
#define WAKE_OPEN_(site) wake_kernel_open(site)
#define WAKE_PUT_HEX_ wake_kernel_hex
#define WAKE_PUT_MARK_ wake_kernel_mark
#else
#include "kernel_print.h"
#define WAKE_TAG_MARK_ ' '
#define WAKE_PRINTED_LEVEL_ WAKE_LEVEL_INFO
#define WAKE_SITE_CONST_ const
#define WAKE_OPEN_(site) (site)
#define WAKE_PUT_LOG_(site, ...) wake_print_(site, 'L', __VA_ARGS__)
#define WAKE_PUT_HEX_ wake_print_bytes_
#define WAKE_PUT_MARK_ wake_print_mark_
#endif

/* `site` is NULL if it is off. Returns it. */
static __always_inline const struct wake_site_ *wake_mark_(const struct wake_site_ *site, char kind)
{
    if (site)
        WAKE_PUT_MARK_(site, kind);
    return site;
}

static __always_inline void wake_leave_(const struct wake_site_ *const *scope)
{
    wake_mark_(*scope, 'X');
}

#ifndef WAKE_MODULE
#define WAKE_MODULE KBUILD_MODNAME
#endif
#ifndef WAKE_MAX_LEVEL
#define WAKE_MAX_LEVEL WAKE_LEVEL_TRACE
#endif

#define WAKE_ERROR(...) WAKE_AT(WAKE_LEVEL_ERROR, 1, NONE, __VA_ARGS__)
#define WAKE_WARN(...) WAKE_AT(WAKE_LEVEL_WARN, 1, NONE, __VA_ARGS__)
#define WAKE_INFO(...) WAKE_AT(WAKE_LEVEL_INFO, 1, NONE, __VA_ARGS__)
#define WAKE_DEBUG(...) WAKE_AT(WAKE_LEVEL_DEBUG, 1, NONE, __VA_ARGS__)
#define WAKE_TRACE(...) WAKE_AT(WAKE_LEVEL_TRACE, 1, NONE, __VA_ARGS__)

#define WAKE_CLASS(NAME, bit) enum { wake_class_##NAME = WAKE_RANGE_(bit, 1, 31) }
enum { wake_class_NONE };

#define WAKE_AT(level, detail, NAME, format, ...)                                      \
    WAKE_CALL_(WAKE_FIXED_(WAKE_RANGE_(level, 1, 5), WAKE_RANGE_(detail, 1, 9), #NAME, \
                           wake_class_##NAME, 'L', format),                            \
               format, ##__VA_ARGS__)

#define WAKE_LOG(level, format, ...) \
    WAKE_CALL_(WAKE_FIND_(level, 'L', format), format, ##__VA_ARGS__)

#define WAKE_ENABLED(level) (!!WAKE_FIND_(level, 'G', "(enabled)"))

#define WAKE_HEX(level, label, bytes, length)                                      \
    ({                                                                             \
        const struct wake_site_ *const wake_here_ = WAKE_FIND_(level, 'H', label); \
        wake_here_ ? WAKE_PUT_HEX_(wake_here_, label, bytes, length) : (void)0;    \
    })

#define WAKE_ENTER() wake_mark_(WAKE_FIXED_(WAKE_LEVEL_TRACE, 1, "NONE", 0, 'E', "["), 'E')
#define WAKE_EXIT() wake_mark_(WAKE_FIXED_(WAKE_LEVEL_TRACE, 1, "NONE", 0, 'X', "]"), 'X')

/* The kernel's log has no place for tags, so code that is shared with a program only compiles. */
#define WAKE_TAG(key, value) \
    enum { __UNIQUE_ID(wake_tag_) = sizeof("" key) + sizeof((void)(value), 0) }

static inline int wake_tag(const char *wake_key, long long wake_value)
{
    (void)wake_key;
    (void)wake_value;
    return 0;
}

static inline int wake_tag_text(const char *wake_key, const char *wake_text)
{
    (void)wake_key;
    (void)wake_text;
    return 0;
}

static inline int wake_untag(const char *wake_key)
{
    (void)wake_key;
    return 0;
}

#define WAKE_SCOPE()                                                       \
    const struct wake_site_ *const __UNIQUE_ID(wake_scope_) __maybe_unused \
        __attribute__((__cleanup__(wake_leave_))) =                        \
            wake_mark_(WAKE_FIXED_(WAKE_LEVEL_TRACE, 1, "NONE", 0, 'S', "[]"), 'E')

#ifdef WAKE_DISABLE
#define WAKE_KEPT_(level) 0
#else
#define WAKE_KEPT_(level) ((level) <= (WAKE_MAX_LEVEL))
#endif

/* Debug information would keep the text of a site that the compiler drops. */
#define WAKE_TEXT_(level, text) __builtin_choose_expr(WAKE_KEPT_(level), text, " ")

#define WAKE_LETTER_(level) \
    ((level) == 1 ? 'E' : (level) == 2 ? 'W' : (level) == 3 ? 'I' : (level) == 4 ? 'D' : 'T')

/* clang-format off */

/* A string cannot be pasted together from constant expressions, but a struct of characters can. */
#define WAKE_TAG_(name, level, detail, class_name, class_bit, kind, text)                          \
    static const struct {                                                                          \
        char head[sizeof(WAKE_TEXT_(level, text " <wake:")) - 1] __nonstring;                      \
        char code[6] __nonstring;                                                                  \
        char tail[sizeof(" " class_name " " WAKE_MODULE ">")];                                     \
    } name = {                                                                                     \
        WAKE_TEXT_(level, text " <wake:"),                                                         \
        {WAKE_LETTER_(level), '0' + (detail), kind, WAKE_TAG_MARK_, '0' + (class_bit) / 10,        \
         '0' + (class_bit) % 10},                                                                  \
        " " class_name " " WAKE_MODULE ">",                                                        \
    }

#ifdef _DPRINTK_CLASS_DFLT
#define WAKE_NO_KERNEL_CLASS_ .class_id = _DPRINTK_CLASS_DFLT,
#else
#define WAKE_NO_KERNEL_CLASS_
#endif

#if defined(CONFIG_DYNAMIC_DEBUG) || \
    (defined(CONFIG_DYNAMIC_DEBUG_CORE) && defined(DYNAMIC_DEBUG_MODULE))
#define WAKE_LISTED_ __section("__dyndbg")
#define WAKE_KEY_ _DPRINTK_KEY_INIT
#if defined(WAKE_KERNEL_RECORD) && (defined(__clang__) || !defined(CONFIG_JUMP_LABEL))
#define WAKE_IS_ON_(debug, level) 1
#elif defined(WAKE_KERNEL_RECORD)
#define WAKE_IS_ON_(debug, level) ((level) <= WAKE_LEVEL_INFO || DYNAMIC_DEBUG_BRANCH(debug))
#elif defined(__clang__) /* it rejects a jump label beside the cleanup of WAKE_SCOPE */
#define WAKE_IS_ON_(debug, level) unlikely(wake_flags_(&debug) & _DPRINTK_FLAGS_PRINT)
#else
/* The kernel's jump label suits only a site that starts as pr_debug does. */
#define WAKE_IS_ON_(debug, level)                                                                  \
    ((level) <= WAKE_LEVEL_INFO ? wake_flags_(&debug) & _DPRINTK_FLAGS_PRINT                       \
                                : DYNAMIC_DEBUG_BRANCH(debug))
#endif
#else
#define WAKE_LISTED_
#define WAKE_KEY_
#define WAKE_IS_ON_(debug, level) WAKE_START_FLAGS_(level)
#endif

#define WAKE_START_FLAGS_(level) \
    ((level) <= WAKE_PRINTED_LEVEL_ ? _DPRINTK_FLAGS_PRINT : _DPRINTK_FLAGS_DEFAULT)

#define WAKE_DESCRIPTOR_(name, file, func, tag, start_flags)                                       \
    static struct _ddebug __aligned(8) WAKE_LISTED_ name = {                                       \
        .modname = KBUILD_MODNAME, .function = func, .filename = file, .lineno = __LINE__,         \
        .format = (const char *)&tag, .flags = start_flags, WAKE_NO_KERNEL_CLASS_ WAKE_KEY_        \
    }

/* The site if it is on, else NULL. The compiler drops one that nothing can reach. */
#define WAKE_FIXED_(level, detail, class_name, class_bit, kind, text)                              \
    ({                                                                                             \
        enum { wake_at_ = level };                                                                 \
        WAKE_TAG_(wake_tag_, wake_at_, detail, class_name, class_bit, kind, text);                 \
        WAKE_DESCRIPTOR_(wake_debug_, __FILE__, __func__, wake_tag_, WAKE_START_FLAGS_(wake_at_)); \
        static WAKE_SITE_CONST_ struct wake_site_ wake_site_ = {                                   \
            &wake_debug_, WAKE_MODULE, wake_at_, WAKE_LETTER_(wake_at_), detail, NULL};            \
        WAKE_KEPT_(wake_at_) && WAKE_IS_ON_(wake_debug_, wake_at_) ? WAKE_OPEN_(&wake_site_)       \
                                                                   : NULL;                         \
    })

/* The same for a level that may be known only at run time. */
#define WAKE_FIND_(level, kind, text)                                                              \
    ({                                                                                             \
        const int wake_level_ = WAKE_KEPT_(WAKE_LEVEL_ERROR) ? (int)(level) : 0;                   \
        wake_level_ <= 1   ? WAKE_FIXED_(1, 1, "NONE", 0, kind, text)                              \
        : wake_level_ == 2 ? WAKE_FIXED_(2, 1, "NONE", 0, kind, text)                              \
        : wake_level_ == 3 ? WAKE_FIXED_(3, 1, "NONE", 0, kind, text)                              \
        : wake_level_ == 4 ? WAKE_FIXED_(4, 1, "NONE", 0, kind, text)                              \
                           : WAKE_FIXED_(5, 1, "NONE", 0, kind, text);                             \
    })

/* A record with no final newline stays open, and no reader sees it until the next one. */
#define WAKE_CALL_(find, format, ...)                                                              \
    ({                                                                                             \
        const struct wake_site_ *const wake_here_ = find;                                          \
        wake_here_ ? WAKE_PUT_LOG_(wake_here_, WAKE_ENDED_(format), ##__VA_ARGS__) : (void)0;      \
    })
#define WAKE_ENDED_(format) ((" " format)[sizeof(format) - 1] == '\n' ? format : format "\n")

/* clang-format on */

/* The note for `wakelog why`: a line of the control file that no statement belongs to. */
#if !defined(WAKE_DISABLE) && WAKE_MAX_LEVEL < WAKE_LEVEL_TRACE && WAKE_MAX_LEVEL > 0
WAKE_TAG_(wake_removed_tag_, WAKE_MAX_LEVEL, 1, "NONE", 0, 'R', "");
__used WAKE_DESCRIPTOR_(wake_removed_, __BASE_FILE__, "WAKE_MAX_LEVEL", wake_removed_tag_, 0);
#endif

#endif
