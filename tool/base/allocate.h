/* The command cannot go on without memory: these end it with STATUS_REFUSED. */
#ifndef WAKE_TOOL_BASE_ALLOCATE_H
#define WAKE_TOOL_BASE_ALLOCATE_H

#include <stddef.h>

__attribute__((returns_nonnull)) void *must_allocate(size_t count, size_t size); /* zeroed */
__attribute__((returns_nonnull)) char *must_copy(const char *text);
/* Makes room for `needed` elements; new ones are zero. Returns the array, which may have moved. */
__attribute__((returns_nonnull)) void *must_grow(void *array, size_t *capacity, size_t needed,
                                                 size_t size);

#endif
