/* Mappings of a trace. Those that take no handle use only calls that a sandbox leaves to malloc. */
#ifndef WAKE_OS_MAPPING_H
#define WAKE_OS_MAPPING_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* In place of a handle: memory that is private, or that can be mapped twice as a file can. */
enum { WAKE_PRIVATE_MEMORY = -1, WAKE_SHARED_MEMORY = -2 };

/* Maps part of a file without filling it, even if the program has locked its memory. */
int wake_mapping_make(void **start, uint64_t size, int fd, uint64_t offset);

/*
 * A new mapping of the file behind the shared page `from`, starting with that page; or NULL.
 * Always NULL under valgrind and qemu-user.
 */
void *wake_mapping_extend(void *from, uint64_t size);

/* Each shows part of a file at `address` too. The second fails where wake_mapping_extend does. */
bool wake_mapping_alias_file(void *address, size_t size, int fd, uint64_t offset);
bool wake_mapping_alias(void *address, size_t size, void *source);
/* Puts zeroed private pages in the place of these. */
void wake_mapping_blank(void *address, size_t size);

/* Whether the file reaches as far as this page of a mapping. */
bool wake_mapping_is_backed(void *page);
/* Gives the room behind these pages back to the file system. They read as zero afterwards. */
bool wake_mapping_discard(void *pages, size_t size);

/*
 * A second mapping of a file, of which core dumps can hold any part; or NULL. It is read-only,
 * but for a private copy of the page at `spare`, which must be committed.
 */
char *wake_mapping_for_cores(int fd, uint64_t size, uint64_t spare, size_t page_size);
/* Lengthens the last page of such a mapping to `size`, perhaps at another address; or NULL. */
char *wake_mapping_grow_page(char *page, size_t page_size, uint64_t size);
void wake_mapping_set_dumped(void *pages, uint64_t size, bool dumped);

#endif
