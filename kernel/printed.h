/* Notes which lines of the log are in the trace too: see struct kernel_printed_lines. */
#ifndef WAKE_KERNEL_PRINTED_H
#define WAKE_KERNEL_PRINTED_H

#include "kernel/interface.h"

/* User space maps it, so nothing is read back from it. */
extern struct kernel_printed_lines *printed_lines;

int printed_start(void);
void printed_stop(void);

/* Around the printing of this text. Safe in any context, with preemption off. */
struct kernel_printed_line *printed_line_begin(const char *text, size_t length);
void printed_line_end(struct kernel_printed_line *line);

#endif
