/* The public declarations, without the constructor that makes a file a holder of sites. */
#ifndef WAKE_RUNTIME_STATE_PUBLIC_H
#define WAKE_RUNTIME_STATE_PUBLIC_H

#define WAKE_RUNTIME_
#include "wakelog.h"

#include "lib/os/may_throw.h"

/* These run sinks. */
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
