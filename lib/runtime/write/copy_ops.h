/* The quick way for any list of ops, in a loop. */
#ifndef WAKE_RUNTIME_WRITE_COPY_OPS_H
#define WAKE_RUNTIME_WRITE_COPY_OPS_H

#include "lib/printf/capture.h"
#include "lib/runtime/write/site_cache.h"

/*
 * False where the call needs the slow path. Neither uses up the arguments, nor changes errno. `row`
 * is NULL for wake_vlog.
 */
bool wake_record_words(const struct wake_site_cache *cache, const struct wake_site *row,
                       const uint64_t *words, size_t count);
bool wake_record_list(const struct wake_site_cache *cache, const struct wake_site *row,
                      va_list list);

/* Fills an empty payload for the slow path, without parsing the format. False if it cannot. */
bool wake_capture_by_ops(struct wake_buffer *payload, const struct wake_site_cache *cache,
                         const struct wake_site *row, const uint64_t *words, size_t count);

#endif
