/*
 * What the runtime keeps for each thread. It needs no destructor, so a thread can trace to its end.
 */
#ifndef WAKE_RUNTIME_STATE_THREAD_H
#define WAKE_RUNTIME_STATE_THREAD_H

#include "lib/format/tags.h"
#include "lib/printf/capture.h"
#include "lib/runtime/state/lanes.h"
#include "lib/runtime/state/runtime.h"

enum { WAKE_NAME_SLOTS = 32 };

struct wake_recent_name {
    const struct wake_site *site;
    struct wake_named name;
};

/* Made at a thread's first tag. Unlike the thread's own state, it outlives a fork. */
struct wake_tag_store {
    struct wake_tag_store *next;
    const struct wake_thread *owner;
    uint32_t name_words, word_count, tag_count;
    bool is_changing; /* a signal handler then sees no tags, and can set none */
    uint64_t words[WAKE_TAGS_WORDS_MAX];
};

/* See lib/runtime/write/decisions.h. */
struct wake_gate_state {
    struct wake_decisions *table;
    uint64_t met, failed; /* the steps whose conditions on this thread are known to hold, or not */
    int32_t calls_to_name_check; /* above 0 only if there is a table */
    int32_t name_check_interval;
    bool is_reading;
};

/* Lies in memory that a forked child finds zeroed, so the child never writes its parent's chunk. */
struct wake_thread {
    struct wake_lane lanes[WAKE_LANES];
    struct wake_lane *_Atomic spare_lanes; /* for calls that interrupt a record; mapped at need */
    _Atomic uint32_t spare_lanes_used;
    uint32_t name_count;
    /* Its last record that the next must be put behind: see write/stamp_order.h. */
    const struct wake_lane *ordered_lane;
    uint64_t ordered_counter;
    struct wake_writer *marked_writer; /* the one that the system marks when this thread ends */
    uint32_t tid;
    bool crash_prepared;
    uint8_t in_sink; /* 1 + the slot of the sink that it runs in, or 0 */
    bool line_cache_is_busy;
    uint8_t lines_printed; /* until it has a line cache */
    uintptr_t sink_stack;
    struct wake_line_cache *line_cache;
    struct wake_printed_calls *printed_calls;
    void *crash_stack;
    size_t *_Atomic spare_pages; /* for long records; they start with their size */
    uint32_t scope_depth;        /* see scope.c */
    struct wake_gate_state gate;
    struct wake_tag_store *tags;                 /* see tags.h */
    uint64_t name[1 + WAKE_THREAD_NAME_MAX / 8]; /* as an item; all zero until it is known */
    uint32_t tags_serial;                        /* counts the changes of both */
    bool name_is_settled;
    struct wake_recent_name names[WAKE_NAME_SLOTS];
    uint32_t serial; /* see wake_own_thread_serial */
};

/* Never NULL: until the thread has its own it points to one whose lanes are busy. */
extern WAKE_THREAD_LOCAL struct wake_thread *wake_thread_pointer;
#define wake_this_thread WAKE_OF_THIS_THREAD(wake_thread_pointer)

struct wake_thread *wake_thread_join(void);

/* This thread's own state, or NULL if it cannot have one just now. Keeps errno. */
static inline struct wake_thread *wake_own_thread(void)
{
    struct wake_thread *thread = wake_this_thread;
    return thread->tid ? thread : wake_thread_join();
}

/* Enters this lane, or a spare one if a call that was interrupted has it. NULL if all are busy. */
struct wake_lane *wake_thread_enter_lane(struct wake_thread *thread, struct wake_lane *lane,
                                         uintptr_t stack);

/* Whether another live thread has joined, and so may be in mid-record. Needs the lock. */
bool wake_other_thread_traces(struct wake_runtime *runtime);

/* Makes every thread start afresh, as a fork does. */
void wake_threads_forget(struct wake_runtime *runtime);

/* Learns the pid and pid namespace of a new process. Needs the lock. */
void wake_process_identify(struct wake_runtime *runtime);

#endif
