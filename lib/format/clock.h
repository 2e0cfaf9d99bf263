/*
 * Records are stamped and ordered by a counter. All writers of a trace share one line from that
 * counter to the wall clock, made of short straight segments. So a stamp is the same wherever it is
 * worked out, stamps of different threads agree with their order, and nobody waits to calibrate.
 *
 * `clock_current` holds the number of a line's slot in its low half. Its high half holds the ticks
 * from the start of that line to the current segment. Whoever finds that this segment is over looks
 * at the wall clock. If the line is still true, it swaps in a new high half. Otherwise it
 *   1. measures a new line;
 *   2. takes a number from `clock_claims`, which names a slot in a ring;
 *   3. stores the line's first segment there, with a checksum;
 *   4. swaps `clock_current` to that number. If another thread came first, it uses that one's.
 * The swap pairs with a reader's load of `clock_current`; without it the slot's old words could be
 * seen. A slot that is reused under a slow reader fails its checksum, and the reader starts again.
 */
#ifndef WAKE_FORMAT_CLOCK_H
#define WAKE_FORMAT_CLOCK_H

#include "lib/arch/arch.h"
#include "lib/format/image.h"
#include "lib/os/clock.h"

/* The CPU's counter, read after every earlier instruction. */
static inline uint64_t wake_cycles_in_order(void)
{
    if (WAKE_CYCLES_RUN_AHEAD)
        wake_instruction_fence();
    return wake_cycles();
}

static inline uint64_t wake_counter(uint32_t kind)
{
    return kind == WAKE_COUNTER_CYCLES ? wake_cycles_in_order() : wake_monotonic_ns();
}

/* The counter, read after every earlier instruction and before every later one. */
uint64_t wake_counter_fenced(uint32_t kind);

/* For a reader: a counter that no finished record is past, also if a writer's clock is ahead. */
uint64_t wake_clock_cut(const struct wake_image *image);

enum {
    WAKE_SKEW_TICKS = 16384, /* between processors, or around an unfenced read */
    WAKE_DRIFT_NS = 2000,    /* from the wall clock, beyond which the rate is measured again */
};

/* A private copy of a line. With it a writer finds later segments without reading the slot. */
struct wake_clock_line {
    uint64_t counter, ns, scale;
    uint32_t window; /* of each segment */
    uint32_t reach;  /* the ticks after which no more segments may start */
    uint32_t claim;
};

static inline uint64_t wake_line_ns(const struct wake_clock_line *line, uint64_t ticks)
{
    return line->ns + (ticks * line->scale >> 32);
}

/*
 * Gives the ticks from the line's start to the segment that holds now. False if that segment must
 * be on another line. `loaded` came from `clock_current`.
 */
__attribute__((always_inline)) static inline bool
wake_clock_follow(struct wake_header *header, uint32_t kind, uint64_t loaded,
                  const struct wake_clock_line *line, uint64_t *start)
{
    *start = loaded >> 32;
    uint64_t now = wake_counter(kind) - line->counter;
    if ((uint32_t)loaded != line->claim)
        return false;
    if (now - *start + WAKE_SKEW_TICKS < line->window + WAKE_SKEW_TICKS)
        return true;
    if (now >= line->reach)
        return false;
    uint64_t wall_ns = wake_wall_ns();
    *start = wake_counter(kind) - line->counter;
    /* A delay between the two readings shows as drift too. */
    return *start < line->reach &&
           wake_line_ns(line, *start) - wall_ns + WAKE_DRIFT_NS <= 2 * WAKE_DRIFT_NS &&
           atomic_compare_exchange_strong(&header->clock_current, &loaded,
                                          *start << 32 | line->claim);
}

/* Gives the line that holds now, and returns the ticks from its start to the current segment. */
uint64_t wake_clock_find(struct wake_image *image, struct wake_clock_line *line);

/* The segment that holds now. */
void wake_clock_current(struct wake_image *image, struct wake_clock_segment *segment);

/*
 * The ticks from the start of a segment to `counter`, kept inside its window. A thread that was
 * preempted since it found the segment current must not stretch a young, rough scale.
 */
uint64_t wake_clock_ticks(uint64_t start, uint64_t window, uint64_t counter);

struct wake_instant {
    uint64_t counter, ns;
};

struct wake_instant wake_clock_now(struct wake_image *image);

#endif
