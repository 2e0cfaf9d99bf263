/* What can be learnt of a live process without stopping it: its threads, objects and memory. */
#ifndef WAKE_TOOL_UNWIND_LIVE_PROCESS_H
#define WAKE_TOOL_UNWIND_LIVE_PROCESS_H

#include "tool/unwind/process_snapshot.h"

struct address_range {
    uint64_t start, end;
};

struct live_thread {
    uint32_t tid; /* as this command sees it */
    bool is_awaited;
};

/* All zero is one that is closed. */
struct live_process {
    uint32_t pid;
    uint32_t reader;  /* a thread through which to read, since the first may have exited */
    uint32_t machine; /* ELF's number. A 64-bit kernel runs 32-bit programs too */
    struct live_thread *threads; /* in the order of the snapshot's */
    size_t thread_count, thread_capacity;
    struct address_range *ranges; /* its mappings */
    size_t range_count, range_capacity;
};

/* Gives the snapshot its objects, and its threads without their registers. 0 or an errno. */
int live_process_open(struct live_process *process, struct process_snapshot *snapshot,
                      uint32_t pid);
void live_process_close(struct live_process *process);

/* The mapping that holds the address; all zero if none does. */
struct address_range live_range_at(const struct live_process *process, uint64_t address);
/* Returns how many bytes could be read. */
size_t live_read(const struct live_process *process, uint64_t address, void *to, size_t size);
/* Adds as much of that memory to the snapshot as can be read. */
void live_copy(const struct live_process *process, struct process_snapshot *snapshot,
               uint64_t address, uint64_t size);

/* The pid of the debugger that has it, or 0. */
uint32_t live_tracer(uint32_t pid);

/* False if it has ended, or sleeps where no signal wakes it, as it may in a driver. */
bool live_thread_can_stop(const struct live_process *process, uint32_t tid);
/* Such a thread shows its instruction and stack pointers, which is often enough to unwind it. */
void live_read_sleeper(const struct live_process *process, uint32_t tid,
                       struct snapshot_thread *thread);

#endif
