/* Making one change to every trace of a run, while it forks: see lib/runtime/start/part.h. */
#ifndef WAKE_TOOL_TARGETS_RUN_PARTS_H
#define WAKE_TOOL_TARGETS_RUN_PARTS_H

#include "tool/targets/resolve.h"

/* For each trace of a run but the first, which has the notice. One that has ended is no failure. */
enum status target_change_part(struct target *part, const struct change *change);
/* After `change` was made to the targets: makes it to children that they forked meanwhile. */
enum status targets_change_later_parts(const struct targets *targets, const struct change *change);

#endif
