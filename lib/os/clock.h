/* The system's clocks. */
#ifndef WAKE_OS_CLOCK_H
#define WAKE_OS_CLOCK_H

#include <stdbool.h>

#include "lib/os/system.h"

#define WAKE_NS_PER_MS UINT64_C(1000000)
#define WAKE_NS_PER_S UINT64_C(1000000000)

/*
 * Inline, in nanoseconds:
 *   wake_wall_ns()       since 1970; it may be set back
 *   wake_monotonic_ns()  never steps, and stands still while the machine is suspended
 *   wake_boot_ns()       never steps, and counts that time too
 * After wake_clocks_align the last two are the machine's own, whatever the process's time
 * namespace. So all processes agree on them, but the system's calls must not be given them as
 * absolute times.
 */

/* Call it once, before either of those clocks is read. It holds for forked children too. */
void wake_clocks_align(void);

enum { WAKE_BOOT_ID_SIZE = 16 };

/* Names this boot of this machine, and so its counters. Left as it is if the system cannot tell. */
void wake_boot_id(uint8_t id[WAKE_BOOT_ID_SIZE]);

/* Whether the system has found the CPU's counter steady, and the same on all processors. */
bool wake_system_trusts_cycles(void);

#endif
