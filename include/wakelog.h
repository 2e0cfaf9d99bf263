/*
 * wakelog: trace statements that can be switched in a running program, and outlive its death.
 *
 *     #define WAKE_MODULE "ipoib"      (optional; the default is the file's name without suffix)
 *     #include <wakelog.h>
 *
 *     WAKE_ENUM(pnp_event, PNP_CA_ADD, PNP_PORT_ACTIVE, PNP_PORT_DOWN);
 *
 *     void port_event(int port, unsigned event)
 *     {
 *         WAKE_SCOPE();
 *         WAKE_DEBUG("port %d: event 0x%x (%s)", port, event, WAKE_NAME(pnp_event, event));
 *     }
 *
 * There is no init call, no shutdown call and no flush. A site evaluates its arguments once, and
 * only when it is on. Everything here keeps errno, and is safe from any thread and after fork.
 * Sites and names are safe in signal handlers too; each function says whether it is.
 *
 *     -DWAKE_MAX_LEVEL=WAKE_LEVEL_INFO   removes chattier sites
 *     -DWAKE_PASSIVE                     these sites alone create no trace, unless WAKELOG is set
 *     -DWAKE_PLAIN                       rules, printing and sinks with POSIX alone; no trace
 *     -DWAKE_DISABLE                     removes everything; there is nothing to link
 *
 * Names that end in an underscore are private.
 */
#ifndef WAKELOG_H
#define WAKELOG_H

#include "wakelog/language.h"
#include "wakelog/shield.h"

#include "wakelog/abi.h" /* WAKE_LEVEL_ERROR (1), _WARN, _INFO, _DEBUG and _TRACE (5) */

#ifdef __KERNEL__
#include "wakelog/kernel.h"
#else
#include <stdarg.h>
#include <stddef.h>

/* Formats are checked as this compiler checks its printf's. */
#if defined(__MINGW32__) && !defined(__clang__) && (defined(_UCRT) || __USE_MINGW_ANSI_STDIO)
#define WAKE_PRINTF_ __gnu_printf__
#else
#define WAKE_PRINTF_ __printf__
#endif

#if defined(WAKE_DISABLE) || defined(__CUDA_ARCH__)
#define WAKE_NO_SITES_
#endif

/* For WAKE_LOG_WITH. It works as vsnprintf does. */
typedef int wake_formatter_fn(char * /* buffer */, size_t /* size */, const char * /* format */,
                              va_list /* arguments */);

#if defined(WAKE_GNU_) && !defined(__CUDA_ARCH__)
#include "wakelog/statement.h"

#include "wakelog/tag.h"
#else
#include "wakelog/portable.h"
#endif

/* What a sink of wake_add_sink gets. It and its strings last until the sink returns. */
struct wake_event {
    int level;
    unsigned long long ns; /* since 1970 */
    const char *module, *file;
    int line;
    const char *func;
    const char *message; /* unescaped and terminated, with no final newline */
    size_t length;       /* of the message */
    int pid, tid;
    size_t size;        /* of this struct, to which later releases may add */
    const char *thread; /* its name */
    const char *tags;   /* as in a line: conn=813 queue="bulk mail"; or "" */
};
WAKE_UNSHIELD_

/* A site: a literal printf format and its arguments. */
#define WAKE_ERROR(...) WAKE_PLAIN_(WAKE_LEVEL_ERROR, __VA_ARGS__) /* printed and recorded */
#define WAKE_WARN(...) WAKE_PLAIN_(WAKE_LEVEL_WARN, __VA_ARGS__)   /* printed and recorded */
#define WAKE_INFO(...) WAKE_PLAIN_(WAKE_LEVEL_INFO, __VA_ARGS__)   /* recorded */
#define WAKE_DEBUG(...) WAKE_PLAIN_(WAKE_LEVEL_DEBUG, __VA_ARGS__) /* recorded */
#define WAKE_TRACE(...) WAKE_PLAIN_(WAKE_LEVEL_TRACE, __VA_ARGS__) /* off at start */

/* A level known only at run time makes one site for each level, and is clamped to 1 to 5. */
#define WAKE_LOG(level, ...) WAKE_LOG_(level, __VA_ARGS__)

/* Only the first call; the first and every n-th after it. The rest count as limited. */
#define WAKE_ONCE(level, ...) WAKE_EVERY_(level, 0, __VA_ARGS__)
#define WAKE_EVERY(level, n, ...) WAKE_EVERY_(level, n, __VA_ARGS__)

/* For conversions that are not printf's. The wake_formatter_fn runs only when the site is on. */
#define WAKE_LOG_WITH(level, formatter, ...) WAKE_LOG_WITH_(level, formatter, __VA_ARGS__)

/* Declares a class of sites. `bit`, from 1 to 31, is its place in the selector `mask`. */
#define WAKE_CLASS(NAME, bit) enum { wake_class_##NAME = WAKE_RANGE_(bit, 1, 31) }

/* A site with a detail from 1 to 9 and a class, or NONE. All three are constants. */
#define WAKE_AT(level, detail, NAME, ...)                                                   \
    WAKE_AT_(WAKE_RANGE_(level, 1, 5), WAKE_RANGE_(detail, 1, 9), #NAME, wake_class_##NAME, \
             __VA_ARGS__)

/* An expression, and a site of its own, to guard costly work. Debug and trace start off. */
#define WAKE_ENABLED(level) WAKE_GUARD_(level)

/* Bytes, shown as a hex dump under a literal label. Debug and trace start off. */
#define WAKE_HEX(level, label, bytes, length) WAKE_HEX_(level, label, bytes, length)

/* Trace-level markers, shown as [ and ]. */
#define WAKE_ENTER() WAKE_MARK_(WAKE_KIND_ENTER_, "[")
#define WAKE_EXIT() WAKE_MARK_(WAKE_KIND_EXIT_, "]")

/* A declaration: enters now, and exits on every way out of the block but longjmp. */
#define WAKE_SCOPE() WAKE_SCOPE_(__COUNTER__)

/*
 * A declaration: until the block ends, this thread's records carry the tag. Then the key has its
 * earlier value again. The key is a literal. The value is an integer, or a string, which is copied.
 */
#define WAKE_TAG(key, value) WAKE_BLOCK_TAG_(__COUNTER__, key, value)

#ifdef __cplusplus
extern "C" {
#endif

/* `line` ends in a newline, which `length` counts. */
typedef void wake_sink_fn(void * /* context */, int /* level */, const char * /* line */,
                          size_t /* length */);
typedef void wake_event_fn(void * /* context */, const struct wake_event * /* event */);

#ifdef WAKE_DISABLE
#include "wakelog/disabled.h"
#else

/*
 * For log callbacks and wrappers. Each distinct format, module and level becomes a site at first
 * use, up to 8,192 of them; later ones share one site for their module and level. Neither string
 * has to outlive the call. Safe in signal handlers.
 */
WAKE_API_ void wake_vlog(int /* level */, const char * /* module */, const char * /* format */,
                         va_list /* arguments */) __attribute__((__format__(WAKE_PRINTF_, 3, 0)));

/* The same for other languages, and for a debugger. Safe in signal handlers. */
WAKE_API_ void wake_log(int /* level */, const char * /* module */, const char * /* format */, ...)
    __attribute__((__format__(WAKE_PRINTF_, 3, 4)));

/*
 * Set or remove a tag of this thread, with no block. A thread holds up to 8 tags. A key has up to
 * 32 bytes, and a text is cut at 64. Each returns 0 or a negative errno: -ENOSPC for a ninth tag,
 * -EINVAL for a bad key. Safe in signal handlers.
 */
WAKE_API_ int wake_tag(const char * /* key */, long long /* value */);
WAKE_API_ int wake_tag_text(const char * /* key */, const char * /* text */);
WAKE_API_ int wake_untag(const char * /* key */);

/*
 * Applies rules, as "file port.c line 358 +p". Returns the number of sites that they matched, or a
 * negative errno with nothing changed. Safe in signal handlers.
 */
WAKE_API_ int wake_control(const char * /* rules */);

/*
 * Each takes what WAKELOG_OUTPUT or WAKELOG_FORMAT would hold, as "stderr@warn,app.log@info" and
 * "{local} {level} {msg}". NULL is the default. Returns 0, or a negative errno with nothing
 * changed. Safe in signal handlers.
 */
WAKE_API_ int wake_set_output(const char * /* outputs */);
WAKE_API_ int wake_set_format(const char * /* format */);

/*
 * A sink runs on the thread that traces, and may throw. What it traces itself is recorded, not
 * printed. Once the call that unsets a sink has returned, no other thread is inside it, so its
 * context may be freed. None of these three is for signal handlers.
 */

/* Sends printed lines to `sink` in place of the outputs; NULL ends that. */
WAKE_API_ void wake_set_sink(wake_sink_fn * /* sink */, void * /* context */);

/*
 * Sends printed records of `level` and more severe ones to `sink`, beside the outputs and up to 15
 * other sinks. Adding it again changes its level. Both return 0 or a negative errno.
 */
WAKE_API_ int wake_add_sink(int /* level */, wake_event_fn * /* sink */, void * /* context */);
WAKE_API_ int wake_remove_sink(wake_event_fn * /* sink */, void * /* context */);

/*
 * From now on a fatal signal is recorded with its stack, then takes its usual course. Returns 0 or
 * a negative errno. Not for signal handlers.
 */
WAKE_API_ int wake_catch_crashes(void);

/*
 * Starts the trace of a WAKE_PASSIVE or set-id program, in the folder `dir` and with `size` bytes
 * for records. NULL and 0 are the defaults. Returns 0 or a negative errno: -EALREADY if there is a
 * trace. Safe while other threads log. Not for signal handlers.
 */
WAKE_API_ int wake_start(const char * /* dir */, size_t /* size */);

/*
 * A forked child leaves its parent's run for a new trace, with the switches as they are. Returns 0,
 * also where there is nothing to leave, or a negative errno with nothing changed: -EBUSY if another
 * of its threads has traced. Not for signal handlers.
 */
WAKE_API_ int wake_detach(void);

/* The trace file, or NULL. The text lasts until wake_detach. Safe in signal handlers. */
WAKE_API_ const char *wake_trace_path(void);

#endif

#ifdef __cplusplus
}
#endif
#endif

#include "wakelog/names.h"

/*
 * Names for enumerators or #defined constants, each listed once. Both declare static data, and may
 * stand in a header.
 */
#define WAKE_ENUM(table, ...) WAKE_TABLE_(wake_names_##table, 0, #__VA_ARGS__, __VA_ARGS__)
#define WAKE_FLAGS(table, ...) WAKE_TABLE_(wake_names_##table, 1, #__VA_ARGS__, __VA_ARGS__)

/*
 * A site's argument for %s: PNP_PORT_DOWN, unknown(42), READ|WRITE|0x40 or 0. Anywhere else it
 * does not compile.
 */
#define WAKE_NAME(table, value) WAKE_NAME_(wake_names_##table, value)

/* The same text for use anywhere, cut to `size` and terminated. Returns `buffer`. */
#define WAKE_NAME_TO(buffer, size, table, value) \
    WAKE_NAME_TO_(buffer, size, wake_names_##table, value)

#endif

#ifndef __KERNEL__
#include "wakelog/max_level.h"
#endif
