/*
 * Records are stamped and ordered by a counter. All writers of a trace share one line from that
 * counter to the wall clock, made of short straight segments. So a stamp is the same wherever it is
 * worked out, stamps of different threads agree with their order, and nobody waits to calibrate.
 *
 * Whoever finds that the current segment is over
 *   1. works out the next one, on the same line if that still holds;
 *   2. takes a number from `clock_claims`, which names a slot in a ring;
 *   3. stores the segment there, with a checksum;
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
