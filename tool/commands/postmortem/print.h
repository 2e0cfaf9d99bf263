/* The parts of a postmortem report. */
#ifndef WAKE_TOOL_COMMANDS_POSTMORTEM_PRINT_H
#define WAKE_TOOL_COMMANDS_POSTMORTEM_PRINT_H

#include "tool/unwind/unwind.h"

/* Prints one line, with whatever control characters its arguments hold escaped. */
__attribute__((format(printf, 1, 2))) void print_line(const char *format, ...);

/* A deep stack loses its middle, unless `whole` is set. */
void print_stack(struct unwinder *unwinder, const struct snapshot_thread *thread, bool whole);

/* Prints, after `label`, why a file could not be used or not be checked; else nothing. */
void print_binary_problem(const char *label, const struct snapshot_object *object,
                          const struct binary *binary);

#endif
