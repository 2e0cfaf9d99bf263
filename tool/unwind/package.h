/* A .dwp file packs a program's .dwo files (DWARF 5, 7.3.5). libdw reads them only from 0.191. */
#ifndef WAKE_TOOL_UNWIND_PACKAGE_H
#define WAKE_TOOL_UNWIND_PACKAGE_H

#include <stdint.h>

/* The descriptor of a .dwo file in memory with that unit, or -1 if `path` is no package of it. */
int package_extract(const char *path, uint64_t unit_id);

#endif
