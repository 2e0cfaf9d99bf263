/* The public declarations, without the constructor that makes a file a holder of sites. */
#ifndef WAKE_RUNTIME_STATE_PUBLIC_H
#define WAKE_RUNTIME_STATE_PUBLIC_H

#define WAKE_RUNTIME_
#include "wakelog.h"

/*
 * These run sinks, which may throw. With -flto, a compiler that saw their C bodies would conclude
 * that they cannot, and drop the caller's handlers. gcc can be told not to look. To clang a name
 * after \001 is another function, though the linker gets the same symbol.
 */
#if defined(__clang__) && defined(WAKE_TIER_LINUX_)
#define WAKE_MAY_THROW(name) \
    extern __typeof__(name) name __asm__("\001" #name) __attribute__((used))
#elif __has_attribute(noipa)
#define WAKE_MAY_THROW(name) extern __typeof__(name) name __attribute__((noipa))
#else
#define WAKE_MAY_THROW(name) extern __typeof__(name) name
#endif

/* NOLINTBEGIN(readability-redundant-declaration) */
WAKE_MAY_THROW(wake_emit_0);
WAKE_MAY_THROW(wake_emit_1);
WAKE_MAY_THROW(wake_emit_2);
WAKE_MAY_THROW(wake_emit_3);
WAKE_MAY_THROW(wake_emit_4);
WAKE_MAY_THROW(wake_emit_5);
WAKE_MAY_THROW(wake_emit_6);
WAKE_MAY_THROW(wake_emit_ints_1);
WAKE_MAY_THROW(wake_emit_ints_2);
WAKE_MAY_THROW(wake_emit_ints_3);
WAKE_MAY_THROW(wake_emit_ints_4);
WAKE_MAY_THROW(wake_emit_ints_5);
WAKE_MAY_THROW(wake_emit_ints_6);
WAKE_MAY_THROW(wake_emit_list);
WAKE_MAY_THROW(wake_emit_with);
WAKE_MAY_THROW(wake_emit_bytes);
WAKE_MAY_THROW(wake_emit_enter);
WAKE_MAY_THROW(wake_emit_leave);
WAKE_MAY_THROW(wake_log);
WAKE_MAY_THROW(wake_vlog);
/* NOLINTEND(readability-redundant-declaration) */

#endif
