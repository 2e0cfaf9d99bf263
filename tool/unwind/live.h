/* A snapshot of a process that goes on running. */
#ifndef WAKE_TOOL_UNWIND_LIVE_H
#define WAKE_TOOL_UNWIND_LIVE_H

#include "tool/unwind/process_snapshot.h"

/*
 * Stops all its threads, copies their registers and stacks, and lets them go. The kernel lets them
 * go too if this command is killed. Ids are as the process itself sees them. 0, or the errno of
 * ptrace.
 */
int live_snapshot(struct process_snapshot *snapshot, uint32_t pid);

#endif
