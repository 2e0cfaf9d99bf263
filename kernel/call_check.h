/* Whether a site of the kernel's own can be recorded. */
#ifndef WAKE_KERNEL_CALL_CHECK_H
#define WAKE_KERNEL_CALL_CHECK_H

#include <linux/dynamic_debug.h>

#include "kernel/interface.h"

/* Set once the probe has passed its test. */
extern bool calls_can_be_diverted;

enum kernel_obstacle call_check(struct _ddebug *descriptor);

#endif
