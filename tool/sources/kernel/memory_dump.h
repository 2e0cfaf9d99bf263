/* A machine's physical memory, in either form that a vmcore has: ELF, or makedumpfile's own. */
#ifndef WAKE_TOOL_SOURCES_KERNEL_MEMORY_DUMP_H
#define WAKE_TOOL_SOURCES_KERNEL_MEMORY_DUMP_H

#include "tool/sources/kernel/dump_file.h"

#define PACKED_DUMP_MAGIC "KDUMP   "

struct memory_range {
    uint64_t address, size;
    uint64_t stored_size; /* the rest is zero */
    uint64_t offset;      /* of its bytes; in a packed dump, of its first page's entry */
};

struct memory_dump {
    struct dump_file file;
    struct memory_range *ranges;
    size_t range_count, range_capacity;
    size_t packed_page_size; /* 0 in an ELF dump */
    char *packed, *page;     /* room for one page of a packed dump, in both forms */
};

/*
 * Takes `fd`. Returns NULL, or what is wrong in words that follow "this vmcore". Close it either
 * way.
 */
const char *memory_dump_open(struct memory_dump *dump, int fd);
void memory_dump_close(struct memory_dump *dump);

/* The bytes must lie in one page. False if that is not in the dump, or is damaged. */
bool memory_dump_read(struct memory_dump *dump, uint64_t address, void *to, size_t size);
/* The same, from `at` bytes into a range. */
bool memory_range_read(struct memory_dump *dump, const struct memory_range *range, uint64_t at,
                       void *to, size_t size);

#endif
