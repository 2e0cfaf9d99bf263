/*
 * wakelog for C++17: all of wakelog.h, and sites in the grammar of std::format.
 *
 *     #include <wakelog.hpp>
 *
 *     WAKE_INFO_FMT("GET {} took {:.1f} ms, state {}", path, elapsed, State::open);
 *
 * The format is a literal, and one that does not suit its arguments does not compile. The text is
 * that of {fmt}, which is not needed. Numbers and strings are stored raw, and an enum with its
 * name. Any other type goes through its fmt::formatter or std::formatter, only when the site is on;
 * such a site allocates, so it is not for signal handlers.
 */
#include "wakelog.h"

#ifndef WAKELOG_HPP
#define WAKELOG_HPP

#if !defined(__cplusplus) || (__cplusplus < 201703L && !defined(_MSVC_LANG))
#error "wakelog.hpp needs C++17; wakelog.h serves C and older C++"
#endif

#include "wakelog/brace_site.hpp"

#define WAKE_ERROR_FMT(...) WAKE_PLAIN_FMT_(WAKE_LEVEL_ERROR, __VA_ARGS__)
#define WAKE_WARN_FMT(...) WAKE_PLAIN_FMT_(WAKE_LEVEL_WARN, __VA_ARGS__)
#define WAKE_INFO_FMT(...) WAKE_PLAIN_FMT_(WAKE_LEVEL_INFO, __VA_ARGS__)
#define WAKE_DEBUG_FMT(...) WAKE_PLAIN_FMT_(WAKE_LEVEL_DEBUG, __VA_ARGS__)
#define WAKE_TRACE_FMT(...) WAKE_PLAIN_FMT_(WAKE_LEVEL_TRACE, __VA_ARGS__)

/* As WAKE_LOG: the level may be known only at run time. */
#define WAKE_LOG_FMT(level, ...) WAKE_LOG_FMT_(level, __VA_ARGS__)

#endif
