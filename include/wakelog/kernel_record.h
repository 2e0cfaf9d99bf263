/* Private to wakelog.h: with WAKE_KERNEL_RECORD, sites call wakelog.ko. Safe in any context. */
#ifndef WAKELOG_KERNEL_RECORD_H
#define WAKELOG_KERNEL_RECORD_H

#include "kernel_print.h"

#if !defined(CONFIG_DYNAMIC_DEBUG)
#error "WAKE_KERNEL_RECORD needs a kernel with CONFIG_DYNAMIC_DEBUG"
#endif

/* The site if this call is to be recorded or printed, else NULL. */
const struct wake_site_ *wake_kernel_open(struct wake_site_ *here);

/* Each records, prints, or does both. */
__printf(2, 3) void wake_kernel_log(const struct wake_site_ *here, const char *format, ...);
void wake_kernel_log_words(const struct wake_site_ *here, const char *format, u64 a, u64 b, u64 c,
                           u64 d);
void wake_kernel_hex(const struct wake_site_ *here, const char *label, const void *bytes,
                     size_t length);
void wake_kernel_mark(const struct wake_site_ *here, char kind);

/* Up to four arguments travel as words, with no va_list. The other call checks the format. */
/* clang-format off */
#define WAKE_ABSENT_ ((struct wake_absent_ *)0)
#define WAKE_PUT_FEW_(all, site, format, a, b, c, d, e, ...)                                       \
    __builtin_choose_expr(_Generic(1 ? (e) : 0, struct wake_absent_ *: 1, default: 0),             \
                          wake_kernel_log_words(site, format, (u64)(a), (u64)(b), (u64)(c),        \
                                                (u64)(d)),                                         \
                          wake_kernel_log all)
#define WAKE_PUT_LOG_(...)                                                                         \
    WAKE_PUT_FEW_((__VA_ARGS__), __VA_ARGS__, WAKE_ABSENT_, WAKE_ABSENT_, WAKE_ABSENT_,            \
                  WAKE_ABSENT_, WAKE_ABSENT_, 0)
/* clang-format on */

struct wake_absent_;

#endif
