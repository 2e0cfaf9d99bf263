/*
 * Why a chunk outlasts chatter: the word `keeping` of its first unit. Every change is one swap.
 *
 * A chunk with more than chatter is kept until a share of the pool has been taken by later chunks
 * of its kind. Apart from that, each site holds the chunks of its last four such records.
 * A hold names its chunk by the first unit and a tag, so it lets go of no later chunk there.
 * Keeping decides only what is recycled first. No record's safety rests on it.
 */
#ifndef WAKE_FORMAT_KEEPING_H
#define WAKE_FORMAT_KEEPING_H

#include "lib/format/chunk.h"

enum wake_worth {
    WAKE_WORTH_CHATTER,
    WAKE_WORTH_BURST, /* of a site that may stop before it is hot */
    WAKE_WORTH_RARE,
    WAKE_WORTH_SEVERE,
    WAKE_WORTHS
};

enum { WAKE_HOLDS_MAX = 511, WAKE_TAG_BITS = 8 };

/* All zero is chatter. */
struct wake_keeping {
    uint32_t serial; /* units that chunks of this worth had taken by then */
    uint32_t tag, worth, units, holds;
};

static inline struct wake_keeping wake_keeping_unpack(uint64_t word)
{
    return (struct wake_keeping){(uint32_t)(word >> 32), (uint32_t)word >> 19, word >> 17 & 3,
                                 word >> 9 & 0xff, word & WAKE_HOLDS_MAX};
}

static inline uint64_t wake_keeping_pack(struct wake_keeping keeping)
{
    return (uint64_t)keeping.serial << 32 | keeping.tag << 19 | keeping.worth << 17 |
           keeping.units << 9 | keeping.holds;
}

/* Keeps the chunk at `index` for a record of this worth. Only its writer calls these two. */
void wake_keeping_raise(struct wake_image *image, uint32_t index, uint32_t units,
                        enum wake_worth worth);
/* Counts the chunk's age from now, since its writer is moving on. */
void wake_keeping_renew(struct wake_image *image, uint32_t index);

/* For a unit that has just been claimed. */
void wake_keeping_clear(struct wake_image *image, uint32_t index);

/* Makes the site hold the chunk at `index`, in place of that of its fifth last record. */
void wake_keeping_hold(struct wake_image *image, struct wake_site_history *history, uint32_t index);

/* What is spared, beyond the chunks that writers keep. All zero is nothing. */
struct wake_sparing {
    uint32_t units[WAKE_WORTHS]; /* of the latest chunks of each worth */
    bool held;                   /* the last records of rare sites */
    bool history;                /* the few chunks before a writer's current one */
};

/* Whether the unit at `index`, which had this state, may go to another chunk. */
bool wake_unit_is_free(const struct wake_image *image, uint32_t index, uint64_t state,
                       const struct wake_sparing *sparing);

#endif
