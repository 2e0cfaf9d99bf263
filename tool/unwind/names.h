/* Names as they stand in the source: with namespace and class, and without parameters. */
#ifndef WAKE_TOOL_UNWIND_NAMES_H
#define WAKE_TOOL_UNWIND_NAMES_H

#include <elfutils/libdw.h>

#include "tool/unwind/stacks.h"

/* Each gives a text of `stacks`, or NULL. */
const char *symbol_name(struct stacks *stacks, const char *symbol);
const char *function_name(struct stacks *stacks, Dwarf_Die *function);

/* The name that the linker knows, or NULL. */
const char *function_symbol(Dwarf_Die *function);

#endif
