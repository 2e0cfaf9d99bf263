/* A lane is a thread's private side of one writer. One call at a time is inside it. */
#ifndef WAKE_RUNTIME_STATE_LANES_H
#define WAKE_RUNTIME_STATE_LANES_H

#include "lib/arch/arch.h"
#include "lib/format/clock.h"
#include "lib/format/keeping.h"
#include "lib/format/record.h"

/* What a lane remembers of its last context, to make the next one cheaply: see write/renewal.c. */
struct wake_renewal {
    struct wake_clock_line line;
    struct wake_header *header;
    struct wake_member *member; /* of this process, or NULL */
    uint64_t uptime_lead;       /* over the wall clock */
    uint64_t committed_changes;
    uint32_t counter_kind;
};

/* All zero has no chunk, and fails every quick test. The fast path reads the first line alone. */
struct wake_lane {
    /* The stack address of the call that is inside it, or 0. */
    _Alignas(64) _Atomic uintptr_t busy;
    uint64_t window; /* ticks for which `context` holds */
    uint64_t fill;
    struct wake_chunk *chunk;
    uint32_t room;
    struct wake_context context;
    struct wake_renewal renewal;
    uint64_t fill_after_context;

    struct wake_writer *writer;
    uint64_t number, first; /* of its chunk */
    uint64_t retry_ns;      /* when to look for a chunk again, after finding none */
    uint64_t chunk_ns;      /* when it took its chunk */
    uint32_t writer_index, chunk_index;
    uint32_t units_taken; /* ever, as far as it matters */
    uint8_t units, units_wanted;
    bool unsettled;         /* its previous chunk is still kept */
    uint64_t earlier_units; /* a byte for each chunk before this one, the latest lowest */

    /*
     * Its last record of tags: the chunk that it is in, and which of the thread's changes it has.
     */
    uint64_t tags_number, fill_after_tags;
    uint32_t tags_serial, tags_in_a_row;
};

/* Each is named by the records that it is for. */
enum {
    WAKE_LANE_MAIN = WAKE_WORTH_CHATTER,
    WAKE_LANES = WAKE_WORTHS,
    WAKE_SPARE_LANES = 256,
};

/* False if it is busy. A timer's handler may switch fibers, so the test and the store are one. */
static inline bool wake_lane_enter(struct wake_lane *lane, uintptr_t stack)
{
    bool entered = wake_claim_in_thread(&lane->busy, stack);
    /* A handler that ran before this may have changed the lane: load nothing earlier. */
    atomic_signal_fence(memory_order_seq_cst);
    return entered;
}

static inline void wake_lane_leave(struct wake_lane *lane)
{
    atomic_store_explicit(&lane->busy, 0, memory_order_release);
}

#endif
