/* Tells the lines of the running kernel's log that wakelog.ko has recorded too. */
#ifndef WAKE_TOOL_SOURCES_KERNEL_PRINTED_LINES_H
#define WAKE_TOOL_SOURCES_KERNEL_PRINTED_LINES_H

#include "kernel/interface.h"
#include "tool/sources/kernel/kmsg_record.h"

/* NULL if the module has gone. The other two take that. */
const struct kernel_printed_lines *printed_lines_map(void);
void printed_lines_unmap(const struct kernel_printed_lines *lines);

bool printed_lines_have(const struct kernel_printed_lines *lines, const struct kmsg_record *record);

#endif
