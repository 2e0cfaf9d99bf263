/* Keeps the kernel's sites true to the trace's rules, as modules come and go. */
#ifndef WAKE_KERNEL_SWITCHES_H
#define WAKE_KERNEL_SWITCHES_H

#include "lib/rules/rules.h"

int switches_start(void);
/* Nothing records afterwards. Sites keep `p`, unless the rule that gave it has a deadline. */
void switches_stop(void);

/* For a struct kernel_request. 0 or a negative errno. */
int switches_follow_change(const struct wake_rules *batch);

#endif
