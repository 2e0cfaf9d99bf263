/* From the flags that sites should have to rules that any kernel takes. */
#ifndef WAKE_TOOL_SOURCES_KERNEL_PLAN_H
#define WAKE_TOOL_SOURCES_KERNEL_PLAN_H

#include "tool/sources/kernel/rows.h"

/*
 * Appends rules, one a line, that take each row from its flags to `wanted`. Returns NULL, or a row
 * that the kernel's rules cannot single out.
 */
const struct kernel_row *kernel_plan(const struct kernel_rows *rows, struct wake_buffer *rules);

/* Appends a pattern for `format` as one word that the kernel reads back whole. */
void kernel_plan_add_format(struct wake_buffer *out, const char *format);

#endif
