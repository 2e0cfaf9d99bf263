/* The private bytes behind each site, filled in when it first runs. They follow from its format. */
#ifndef WAKE_RUNTIME_WRITE_SITE_CACHE_H
#define WAKE_RUNTIME_WRITE_SITE_CACHE_H

#include "lib/format/site_block.h"
#include "lib/runtime/start/sites.h"

/* How one value gets into a payload. A HALF shares its word with the value after it. */
enum wake_copy_op {
    WAKE_COPY_END,
    WAKE_COPY_WORD,
    WAKE_COPY_INT8,
    WAKE_COPY_INT16,
    WAKE_COPY_INT32,
    WAKE_COPY_HALF8, /* these three fill 4 bytes, and those before them 8 */
    WAKE_COPY_HALF16,
    WAKE_COPY_HALF32,
    WAKE_COPY_DOUBLE,
    WAKE_COPY_POINTER,
    WAKE_COPY_ERRNO,
    WAKE_COPY_HALF_ERRNO,
    WAKE_COPY_STRING,
    WAKE_COPY_PRECISE_STRING, /* the argument before it is its precision */
    WAKE_COPY_VIEW,
    WAKE_COPY_SIGNED_NAME, /* these two: a struct wake_named_view_ */
    WAKE_COPY_UNSIGNED_NAME,
    WAKE_COPY_OP_COUNT,
    WAKE_COPY_OPS_MAX = 18,
};

/*
 * Which quick way a site's records can take. All but the first three have their count of arguments
 * added, so that one compare tells an entry point that the format agrees with its call.
 */
enum wake_shape {
    WAKE_SHAPE_CLOSED,          /* the slow path alone */
    WAKE_SHAPE_SYSTEM_CLOCK,    /* as the next, where the CPU has a counter that is not in use */
    WAKE_SHAPE_ANY,             /* a loop over the ops */
    WAKE_SHAPE_INTS = 8,        /* integers of 32 bits */
    WAKE_SHAPE_NUMBERS = 16,    /* integers, pointers and doubles */
    WAKE_SHAPE_STRINGS = 24,    /* those, views, and strings with no precision or name */
    WAKE_SHAPE_ONE_STRING = 32, /* numbers and one such string; plus 8 times its position */
};

enum {
    WAKE_CACHE_BOUND = 1 << 24,
    WAKE_CACHE_SEVERE = 1 << 25,
    WAKE_CACHE_NAMED = 1 << 26, /* it has had a WAKE_NAME argument */
    WAKE_CACHE_HOT = 1 << 27,   /* these two: see site_rate.h */
    WAKE_CACHE_ON_PROBATION = 1 << 28,
};

/* Threads may fill a cache at once: they store the same values, and `shape` last. */
struct wake_site_cache {
    _Atomic uint8_t shape;
    _Atomic uint8_t ops[WAKE_COPY_OPS_MAX + 1];
    _Atomic uint32_t head;  /* of its record, as if its strings were empty */
    _Atomic uint32_t id;    /* with WAKE_CACHE_*; an id of 0 cannot be recorded */
    _Atomic uint32_t calls; /* see every.c */
};

_Static_assert(sizeof(struct wake_site_cache) == WAKE_CACHE_SIZE_, "sites reserve this much");

void wake_site_cache_bind(struct wake_site_cache *cache, const struct wake_site_info *info,
                          struct wake_place place);
void wake_site_cache_expect_names(struct wake_site_cache *cache);

/* Lets the fast path take a bound site, if it can. It is described by `row`, or else by `info`. */
void wake_site_cache_open(struct wake_site_cache *cache, const struct wake_site *row,
                          const struct wake_site_info *info);
/* Sends it down the slow path again. */
void wake_site_cache_close(struct wake_site_cache *cache);

#endif
