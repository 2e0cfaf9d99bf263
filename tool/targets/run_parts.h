/* The traces of a run that one look at its folder does not show: see lib/runtime/start/part.h. */
#ifndef WAKE_TOOL_TARGETS_RUN_PARTS_H
#define WAKE_TOOL_TARGETS_RUN_PARTS_H

#include "tool/targets/resolve.h"

/* Appends those of living children that could not reach the folder, as after chroot. */
void targets_add_unnamed_parts(struct targets *targets, uint64_t run_id);

/* For each trace of a run but the first, which has the notice. One that has ended is no failure. */
enum status target_change_part(struct target *part, const struct change *change);
/* After `change` was made to the targets: makes it to children that they forked meanwhile. */
enum status targets_change_later_parts(const struct targets *targets, const struct change *change);

#endif
