/*
 * From the kernel's stamps to the wall clock. No system call gives the clock of those stamps, so
 * it is learnt from records that hold the wall clock: those of <wakelog/kernel.h>, and markers
 * that the command writes. Both stay in the log, and so give a saved copy its clock too.
 */
#ifndef WAKE_TOOL_SOURCES_KERNEL_KMSG_CLOCK_H
#define WAKE_TOOL_SOURCES_KERNEL_KMSG_CLOCK_H

#include "tool/sources/kernel/kmsg_record.h"

struct kmsg_anchor {
    int64_t stamp_ns, offset_ns; /* their sum is the wall clock */
    bool is_marker;
};

/* All zero knows nothing, and puts the boot at the start of 1970. */
struct kmsg_clock {
    struct kmsg_anchor *anchors; /* in order of stamp */
    size_t count, capacity;
    int64_t rough_offset_ns; /* stands in while there is no anchor */
};

void kmsg_clock_free(struct kmsg_clock *clock);
/* Takes what the record tells of the time. True if it is a marker, which tells nothing else. */
bool kmsg_clock_learn(struct kmsg_clock *clock, const struct kmsg_record *record);
uint64_t kmsg_clock_wall_ns(const struct kmsg_clock *clock, uint64_t stamp_ns);

/* These three are for the running kernel. */

/* Writes a marker to its log, if this user may. */
void kmsg_clock_write_marker(void);
/* The same, and learns from it at once. */
void kmsg_clock_measure(struct kmsg_clock *clock);
/* Takes the stamps for CLOCK_MONOTONIC, which they are near. */
void kmsg_clock_estimate(struct kmsg_clock *clock);

#endif
