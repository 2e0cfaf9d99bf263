/*
 * Mappings of a trace. Only the first `reachable` bytes of one are accessible, so that neither
 * locking all memory nor a core dump fills the rest.
 */
#ifndef WAKE_OS_MAPPING_H
#define WAKE_OS_MAPPING_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Maps the file, or private memory if `fd` is -1, with nothing reachable yet. */
int wake_mapping_reserve(void **start, uint64_t size, int fd);
/* Makes these bytes reachable; in `core_view` too, unless that is NULL. */
bool wake_mapping_open(char *start, char *core_view, uint64_t from, uint64_t to);
/* Puts another file in its place, while threads may be using it. May cut `*size` to `reachable`. */
int wake_mapping_replace(void *start, uint64_t *size, uint64_t reachable, int fd);

/*
 * A second, read-only mapping that makes core dumps hold the file, or NULL. It does not show the
 * page at `spare`, which must be committed.
 */
char *wake_mapping_for_cores(int fd, uint64_t size, uint64_t reachable, uint64_t spare);

/* Each shows part of a file at `address` too. The second needs no handle, but may be missing. */
bool wake_mapping_alias_file(void *address, size_t size, int fd, uint64_t offset);
bool wake_mapping_alias(void *address, size_t size, void *source);

#endif
