/* Turns snapshots into plain stacks. */
#ifndef WAKE_TOOL_UNWIND_RESOLVER_H
#define WAKE_TOOL_UNWIND_RESOLVER_H

#include "tool/unwind/binary.h"

/* What it resolves belongs to `stacks`. Forks of one program share the files that it has opened. */
struct resolver *resolver_open(struct stacks *stacks, const struct binary_search *search);
void resolver_close(struct resolver *resolver);

/*
 * Adds every thread of a core or a live process. The first has taken the signal, if there is one.
 */
void resolver_add_process(struct resolver *resolver, const struct process_snapshot *snapshot);
/* Adds a caught crash to what is known of its thread. Give the crashes oldest first. */
void resolver_add_crash(struct resolver *resolver, const struct process_snapshot *crash);
/* Notes whether the file can be used, also where no frame needs it. */
void resolver_check_file(struct resolver *resolver, const struct snapshot_object *object);

#endif
