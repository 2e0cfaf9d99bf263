/* From an address to the functions, files and lines that are active there. */
#ifndef WAKE_TOOL_UNWIND_PLACES_H
#define WAKE_TOOL_UNWIND_PLACES_H

#include "tool/unwind/scopes.h"

/* Appends at least one frame, innermost first. Their `pc` is `address`. */
void places_add(struct scope_index *index, uint64_t address, struct thread_stack *stack);

#endif
