/* What the runtime keeps for each thread. It needs no destructor, so a thread can trace to its end.
 */
#ifndef WAKE_RUNTIME_STATE_THREAD_H
#define WAKE_RUNTIME_STATE_THREAD_H

#include "lib/format/record.h"
#include "lib/printf/capture.h"
#include "lib/runtime/state/runtime.h"

/* A thread's private side of one writer. All zero has no chunk, and fails every quick test. */
struct wake_lane {
    /* The stack address of the call that is using it, or 0. A signal handler then takes another. */
    _Alignas(64) _Atomic uintptr_t busy;
    uint64_t window; /* ticks for which `context` holds */
    uint64_t fill;
    struct wake_chunk *chunk;
    uint32_t room;
    bool unsettled;       /* its previous chunk is still kept */
    uint16_t prefetch;    /* bytes ahead of the cursor, where the lines have left the cache */
    uint64_t paused_from; /* a counter value, soon after its last record */
    struct wake_context context;

    struct wake_writer *writer;
    uint64_t number, first;
    uint32_t writer_index;
    uint64_t retry_ns; /* when to look for a chunk again, after finding none */
};

enum {
    WAKE_LANE_MAIN,
    WAKE_LANE_SEVERE, /* errors and warnings, in chunks that chatter does not push out */
    WAKE_LANE_NESTED, /* from here on, for signal handlers that interrupt a record */
    WAKE_LANES = WAKE_LANE_NESTED + 4,
    WAKE_NAME_SLOTS = 32,
};

struct wake_recent_name {
    const struct wake_site *site;
    struct wake_named name;
};

/* Lies in memory that a forked child finds zeroed, so the child never writes its parent's chunk. */
struct wake_thread {
    struct wake_lane lanes[WAKE_LANES];
    uint32_t tid;
    bool crash_prepared;
    uint8_t in_sink; /* 1 + the slot of the sink that it runs in, or 0 */
    uintptr_t sink_stack;
    void *crash_stack;
    size_t *_Atomic spare_pages; /* for long records; they start with their size */
    uint32_t name_count;
    struct wake_recent_name names[WAKE_NAME_SLOTS];
};

/* Never NULL: until the thread has its own it points to one whose lanes are busy. */
extern _Thread_local struct wake_thread *wake_this_thread WAKE_TLS_MODEL;

struct wake_thread *wake_thread_join(void);

/* This thread's own state, or NULL if it cannot have one just now. Keeps errno. */
static inline struct wake_thread *wake_own_thread(void)
{
    struct wake_thread *thread = wake_this_thread;
    return thread->tid ? thread : wake_thread_join();
}

/* Marks a lane busy and returns it; NULL if signal handlers are nested too deeply. */
struct wake_lane *wake_thread_enter_lane(struct wake_thread *thread, bool severe, uintptr_t stack);

static inline void wake_lane_enter(struct wake_lane *lane, uintptr_t stack)
{
    atomic_store_explicit(&lane->busy, stack, memory_order_relaxed);
    /* A handler that ran before this store may have changed the lane: load nothing earlier. */
    atomic_signal_fence(memory_order_seq_cst);
}

static inline void wake_lane_leave(struct wake_lane *lane)
{
    atomic_store_explicit(&lane->busy, 0, memory_order_release);
}

/* Whether another live thread has joined, and so may be in mid-record. Needs the lock. */
bool wake_other_thread_traces(struct wake_runtime *runtime);

/* Makes every thread start afresh, as a fork does. */
void wake_threads_forget(struct wake_runtime *runtime);

/* Learns the pid and pid namespace of a new process. Needs the lock. */
void wake_process_identify(struct wake_runtime *runtime);

#endif
