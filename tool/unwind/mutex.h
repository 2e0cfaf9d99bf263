/* Which thread holds the pthread mutex that another waits for. glibc keeps that in the mutex. */
#ifndef WAKE_TOOL_UNWIND_MUTEX_H
#define WAKE_TOOL_UNWIND_MUTEX_H

#include "tool/unwind/stacks.h"

enum { MUTEX_HEAD_SIZE = 20 };

/* The futex that the thread sleeps on, or 0. A snapshot needs MUTEX_HEAD_SIZE bytes from there. */
uint64_t futex_of(uint32_t machine, const struct snapshot_thread *thread);

/* All zero unless it waits for a mutex. The name is left to the caller. */
struct mutex_wait mutex_wait_of(const struct process_snapshot *snapshot,
                                const struct snapshot_thread *thread,
                                const struct thread_stack *stack);

#endif
