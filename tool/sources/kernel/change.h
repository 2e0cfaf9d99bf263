/* Switches the running kernel's sites: all that a batch asks for, or none. */
#ifndef WAKE_TOOL_SOURCES_KERNEL_CHANGE_H
#define WAKE_TOOL_SOURCES_KERNEL_CHANGE_H

#include "tool/sources/kernel/rows.h"

/*
 * Reads `rows` anew, and appends the kernel's rules for the change; or reports why there are none.
 */
enum status kernel_prepare_change(struct kernel_rows *rows, const struct change *change,
                                  struct wake_buffer *rules);
enum status kernel_apply_change(struct kernel_rows *rows, const struct change *change);

#endif
