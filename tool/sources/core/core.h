/* What a core offers beyond the common interface. */
#ifndef WAKE_TOOL_SOURCES_CORE_CORE_H
#define WAKE_TOOL_SOURCES_CORE_CORE_H

#include "tool/model/target.h"
#include "tool/sources/core/dump.h"

extern const struct target_kind core_kind;

/* Each takes a target of core_kind. */
const struct dump *core_dump(const struct target *target);
bool core_has_trace(const struct target *target);

#endif
