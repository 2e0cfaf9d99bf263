/* The stacks that one run has left: those of its caught crashes, its core or its live process. */
#ifndef WAKE_TOOL_TARGETS_RUN_STACKS_H
#define WAKE_TOOL_TARGETS_RUN_STACKS_H

#include "tool/model/target.h"
#include "tool/unwind/binary.h"

/*
 * Adds them to `stacks`, and notes why any are missing. The targets' events must have been read.
 * `live_pid` is a process to stop for a moment, or 0.
 */
void run_stacks_add(struct stacks *stacks, struct target *const *targets, size_t count,
                    uint32_t live_pid, const struct binary_search *search);

/* The part of that which each system does in its own way: for a run that has no stored stacks. */
void run_stacks_resolve(struct stacks *stacks, struct target *const *targets, size_t count,
                        uint32_t live_pid, const struct binary_search *search);

#endif
