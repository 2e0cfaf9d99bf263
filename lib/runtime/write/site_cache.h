/* The 16 private bytes behind each site, filled in when it first runs. */
#ifndef WAKE_RUNTIME_WRITE_SITE_CACHE_H
#define WAKE_RUNTIME_WRITE_SITE_CACHE_H

#include "lib/format/site_block.h"
#include "lib/runtime/start/sites.h"

/* A site's types as the 3-bit operations that copy its arguments, the first in the lowest bits. */
enum wake_copy_op {
    WAKE_COPY_END,
    WAKE_COPY_WORD,
    WAKE_COPY_DOUBLE,
    WAKE_COPY_STRING,
    WAKE_COPY_PRECISE_STRING, /* the word before it is its precision */
    WAKE_COPY_ERRNO,
    WAKE_COPY_OP_BITS = 3,
    WAKE_COPY_OPS_MAX = 20,
};

#define WAKE_HAS_COPY_OPS (UINT64_C(1) << 63)

enum {
    WAKE_QUICK_WORDS = 4, /* arguments that every ABI here passes in registers */
    WAKE_CACHE_BOUND = 1 << 24,
    WAKE_CACHE_SEVERE = 1 << 25,
    WAKE_CACHE_NAMED = 1 << 26, /* it has had a WAKE_NAME argument */
    WAKE_CACHE_HOT = 1 << 27,   /* these two: see site_rate.h */
    WAKE_CACHE_ON_PROBATION = 1 << 28,
};

/* Each field makes sense alone, so threads may fill a cache at once. */
struct wake_site_cache {
    _Atomic uint32_t quick_head; /* the head of its record, if that is a few integers; else 0 */
    _Atomic uint32_t id;         /* with WAKE_CACHE_*; an id of 0 cannot be recorded */
    _Atomic uint64_t copy_ops;   /* with WAKE_HAS_COPY_OPS, or 0 for the general path */
};

void wake_site_cache_bind(struct wake_site_cache *cache, const struct wake_site_info *info,
                          struct wake_place place);

/* Lets the fast path take a bound site, if it can. It is described by `row`, or else by `info`. */
void wake_site_cache_open(struct wake_site_cache *cache, const struct wake_site *row,
                          const struct wake_site_info *info);
/* Sends it down the slow path again. */
void wake_site_cache_close(struct wake_site_cache *cache);

#endif
