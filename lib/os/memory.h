/* Private pages, in place of malloc. Safe in a signal handler. */
#ifndef WAKE_OS_MEMORY_H
#define WAKE_OS_MEMORY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Each gives zeroed pages, or NULL. */
void *wake_map_pages(size_t size);
/* For memory that will mostly stay untouched. */
void *wake_map_sparse(size_t size);
/* A forked child finds these zeroed again, if the system can do that. */
void *wake_map_unshared(size_t size);

void wake_unmap(void *pages, size_t size);

/* A hint that all of these pages are about to be written. */
void wake_pages_expect(void *pages, size_t size);
/* Backs pages now, also those of a file. False where a store to them would end the process. */
bool wake_pages_commit(char *pages, size_t size, size_t page_size);

uint32_t wake_page_size(void);
/* SIZE_MAX for none. */
uint64_t wake_address_space_limit(void);

#endif
