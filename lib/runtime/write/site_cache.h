/* The 16 private bytes behind each site, filled in when it first runs. */
#ifndef WAKE_RUNTIME_WRITE_SITE_CACHE_H
#define WAKE_RUNTIME_WRITE_SITE_CACHE_H

#include "lib/format/site_block.h"

/* A format as the 3-bit moves that copy its arguments, the first in the lowest bits. */
enum wake_move {
    WAKE_MOVE_END,
    WAKE_MOVE_WORD,
    WAKE_MOVE_DOUBLE,
    WAKE_MOVE_STRING,
    WAKE_MOVE_PRECISE_STRING, /* the word before it is its precision */
    WAKE_MOVE_ERRNO,
    WAKE_MOVE_BITS = 3,
    WAKE_MOVES_MAX = 20,
};

#define WAKE_HAS_MOVES (UINT64_C(1) << 63)

enum {
    WAKE_QUICK_WORDS = 4, /* arguments that every ABI here passes in registers */
    WAKE_SLOT_BOUND = 1 << 24,
    WAKE_SLOT_SEVERE = 1 << 25,
    WAKE_SLOT_NAMED = 1 << 26, /* it has had a WAKE_NAME argument */
};

/* Each field makes sense alone, so threads may fill a slot at once. */
struct wake_slot {
    _Atomic uint32_t quick_head; /* the head of its record, if that is a few integers; else 0 */
    _Atomic uint32_t id;         /* with WAKE_SLOT_*; an id of 0 cannot be recorded */
    _Atomic uint64_t moves;      /* with WAKE_HAS_MOVES, or 0 for the general path */
};

/* A site's place in the trace; `block` is NULL if the trace had no room for it. */
struct wake_place {
    const struct wake_site_block *block;
    uint32_t index;
};

void wake_slot_bind(struct wake_slot *slot, const struct wake_site_info *info,
                    struct wake_place place);

#endif
