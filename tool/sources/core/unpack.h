/* Cores that zstd compressed, as systemd-coredump keeps them. */
#ifndef WAKE_TOOL_SOURCES_CORE_UNPACK_H
#define WAKE_TOOL_SOURCES_CORE_UNPACK_H

#include "tool/base/bytes.h"
#include "tool/model/target.h"

bool unpack_has_magic(struct byte_cursor head);

/*
 * Unpacks `packed` into a sparse file with no name, so memory does not grow with the core. Returns
 * its descriptor, or -1 after saying why. Damage ends the file early, and marks the target.
 */
int unpack_core(struct target *target, int packed);

#endif
