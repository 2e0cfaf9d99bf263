/*
 * A site passes its row as its handle while it only records. Otherwise wake_open gives it the
 * address of the row's `no_cache`. That offset is 0, so it leads to itself, and reads as a closed
 * cache. So the quick ways need not look at the switch again.
 */
#ifndef WAKE_RUNTIME_WRITE_HANDLE_H
#define WAKE_RUNTIME_WRITE_HANDLE_H

#include "lib/runtime/start/objects.h"
#include "lib/runtime/state/public.h"
#include "lib/runtime/write/slow_path.h"

static inline wake_handle_ wake_slow_handle(const struct wake_site *row)
{
    return (wake_handle_)(uintptr_t)&row->no_cache;
}

/* Rows are aligned to 8 bytes. */
static inline const struct wake_site *wake_row_of(wake_handle_ handle)
{
    return (const struct wake_site *)((uintptr_t)handle & ~(uintptr_t)7);
}

/* Only its shape may be read, unless that is open. */
static inline struct wake_site_cache *wake_cache_of(wake_handle_ handle)
{
    return wake_relative((const int32_t *)(uintptr_t)handle);
}

/* As wake_open, for a row whose object is loaded. */
wake_handle_ wake_open_row(const struct wake_site *row);

/* False if this copy of the library never started, so that a stray byte switched the site on. */
bool wake_begin_call(struct wake_site_call *call, wake_handle_ handle, uintptr_t stack);

#endif
