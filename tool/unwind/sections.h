/* Reads the sections of an ELF file, and makes a file of chosen ones for libdw to read. */
#ifndef WAKE_TOOL_UNWIND_SECTIONS_H
#define WAKE_TOOL_UNWIND_SECTIONS_H

#include <libelf.h>

#include "tool/base/bytes.h"

struct named_section {
    const char *name;
    struct byte_cursor bytes;
};

/* Its bytes, unpacked; none if it is missing or damaged. */
struct named_section section_named(Elf *elf, const char *name);
/* The descriptor of a file in memory, or -1. */
int sections_make_file(const struct named_section *sections, size_t count);

#endif
