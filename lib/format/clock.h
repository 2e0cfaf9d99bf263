/*
 * Records are stamped and ordered by a counter. All writers of a trace share one line from that
 * counter to the wall clock, made of short straight segments: whoever finds the current segment
 * over measures the next. So a stamp is the same wherever it is worked out, stamps of different
 * threads agree with their order, and nobody waits to calibrate.
 */
#ifndef WAKE_FORMAT_CLOCK_H
#define WAKE_FORMAT_CLOCK_H

#include <time.h>

#include "lib/format/image.h"

#define WAKE_NS_PER_MS UINT64_C(1000000)
#define WAKE_NS_PER_S UINT64_C(1000000000)

static inline uint64_t wake_clock_ns(clockid_t clock)
{
    struct timespec now = {0, 0};
    clock_gettime(clock, &now);
    return (uint64_t)now.tv_sec * WAKE_NS_PER_S + (uint64_t)now.tv_nsec;
}

static inline uint64_t wake_cycles(void)
{
#ifdef __x86_64__
    return __builtin_ia32_rdtsc();
#else
    uint64_t cycles = 0;
    /* Without the barrier the read may run far ahead of the code before it. */
    __asm__ __volatile__("isb\nmrs %0, cntvct_el0" : "=r"(cycles));
    return cycles;
#endif
}

/* On x86-64 a bare read may run a cache miss ahead of the code before it. This takes twice as long.
 */
static inline uint64_t wake_cycles_in_order(void)
{
#ifdef __x86_64__
    __asm__ __volatile__("lfence" ::: "memory");
#endif
    return wake_cycles();
}

static inline uint64_t wake_counter(uint32_t kind)
{
    return kind == WAKE_COUNTER_CYCLES ? wake_cycles_in_order() : wake_clock_ns(CLOCK_MONOTONIC);
}

/* The counter, read after every earlier instruction and before every later one. */
uint64_t wake_counter_fenced(uint32_t kind);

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
