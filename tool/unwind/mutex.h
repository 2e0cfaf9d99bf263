/* Which thread holds the pthread mutex that another waits for. glibc keeps that in the mutex. */
#ifndef WAKE_TOOL_UNWIND_MUTEX_H
#define WAKE_TOOL_UNWIND_MUTEX_H

#include "tool/unwind/stacks.h"

/* Reads a process's memory. False if not all of it is there. */
struct memory_reader {
    bool (*read)(const void *context, uint64_t address, void *to, size_t size);
    const void *context;
};

/* What the thread's system call waits for, if that looks like a mutex that is held. */
struct awaited_mutex mutex_awaited_by(uint32_t machine, const struct snapshot_thread *thread,
                                      struct memory_reader memory);
/* Whether its registers alone allow that. */
bool mutex_may_be_awaited(uint32_t machine, const struct snapshot_thread *thread);

/* All zero unless it waits for a mutex. The name is left to the caller. */
struct mutex_wait mutex_wait_of(const struct process_snapshot *snapshot,
                                const struct snapshot_thread *thread,
                                const struct thread_stack *stack);

#endif
