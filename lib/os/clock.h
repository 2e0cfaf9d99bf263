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
 */

/* Whether the system has found the CPU's counter steady, and the same on all processors. */
bool wake_system_trusts_cycles(void);

#endif
