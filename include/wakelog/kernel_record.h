/* Private to wakelog.h: with WAKE_KERNEL_RECORD, sites call wakelog.ko. Safe in any context. */
#ifndef WAKELOG_KERNEL_RECORD_H
#define WAKELOG_KERNEL_RECORD_H

#include "kernel_print.h"

#if !defined(CONFIG_DYNAMIC_DEBUG)
#error "WAKE_KERNEL_RECORD needs a kernel with CONFIG_DYNAMIC_DEBUG"
#endif

/* The site if this call is to be recorded or printed, else NULL. */
const struct wake_site_ *wake_kernel_open(struct wake_site_ *site);

/* Each records, prints, or does both. */
__printf(2, 3) void wake_kernel_log(const struct wake_site_ *site, const char *format, ...);
void wake_kernel_hex(const struct wake_site_ *site, const char *label, const void *bytes,
                     size_t length);
void wake_kernel_mark(const struct wake_site_ *site, char kind);

#endif
