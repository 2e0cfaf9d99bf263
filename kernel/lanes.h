/*
 * Appending records, from any context. lib/format/chunk.h has the protocol.
 *
 * Each CPU has lanes of its own for tasks, softirqs, interrupts and NMIs, so with preemption off a
 * lane has one writer. The pool is three rings of equal chunks: for chatter, for rare records, and
 * for errors and warnings. A lane pins its chunk, and a ring's cursor passes over pinned chunks.
 * All of that state is private: nothing here is read back from the trace.
 */
#ifndef WAKE_KERNEL_LANES_H
#define WAKE_KERNEL_LANES_H

#include <linux/percpu.h>
#include <linux/pid.h>
#include <linux/preempt.h>
#include <linux/sched.h>

#include "kernel/memory.h"
#include "lib/format/clock.h"
#include "lib/format/keeping.h"
#include "lib/format/record.h"

enum { LANE_CONTEXTS = 4, LANE_CHUNK_SIZE = 8192 };

struct lane {
    struct wake_chunk *chunk; /* NULL before its first record */
    uint64_t fill;
    uint64_t counter, window; /* of its context record */
    uint64_t ticks;           /* of the record that is open */
    uint32_t tid, room;
    bool is_busy;
    uint32_t slot;   /* of its chunk */
    uint32_t writer; /* 1 + its index; 0 before its first record */
    uint64_t number, written;
};

struct cpu_lanes {
    struct lane lanes[LANE_CONTEXTS][WAKE_WORTHS];
};

DECLARE_PER_CPU(struct cpu_lanes, cpu_lanes);

/* 0 or a negative errno. It refuses a pool that is too small for the CPUs. */
int lanes_start(void);
void lanes_stop(void);

/* Gives the lane a new context record, and a new chunk if `words` would not fit. */
bool lane_renew(struct lane *lane, enum wake_worth worth, uint32_t tid, size_t words);
void lane_count_loss(void);

static __always_inline bool lane_fits(const struct lane *lane, size_t words)
{
    return (uint32_t)lane->fill + words * sizeof(uint64_t) <= lane->room;
}

/* Opens a record with up to `words` of payload. NULL if it is lost; else call lane_close. */
static __always_inline struct lane *lane_open(enum wake_worth worth, size_t words)
{
    preempt_disable_notrace();
    unsigned level = interrupt_context_level();
    struct lane *lane = &this_cpu_ptr(&cpu_lanes)->lanes[level][worth];
    OPTIMIZER_HIDE_VAR(lane); /* or gcc works the address out again at each use */
    uint32_t tid = level ? 0 : (uint32_t)task_pid_nr(current);
    /* It is busy only if an exception, or the formatting of an argument, has logged. */
    if (likely(!lane->is_busy)) {
        lane->is_busy = true;
        barrier();
        lane->ticks = wake_counter(trace_memory.image.counter_kind) - lane->counter;
        if (likely(lane->ticks < lane->window && lane->tid == tid && lane_fits(lane, 1 + words)) ||
            lane_renew(lane, worth, tid, 1 + words))
            return lane;
        lane->is_busy = false;
    }
    lane_count_loss();
    preempt_enable_notrace();
    return NULL;
}

static __always_inline uint64_t *lane_cursor(const struct lane *lane)
{
    return (void *)((char *)lane->chunk + (uint32_t)lane->fill);
}

static __always_inline uint64_t *lane_payload(const struct lane *lane)
{
    return lane_cursor(lane) + 1;
}

/* `end` is where the payload stops. */
static __always_inline void lane_close(struct lane *lane, uint32_t id, const uint64_t *end)
{
    uint64_t *head = lane_cursor(lane);
    size_t words = (size_t)(end - head);
    *head = wake_head(id, words, lane->ticks);
    lane->fill += WAKE_ONE_RECORD + words * sizeof(uint64_t);
    wake_chunk_publish(lane->chunk, lane->fill);
    barrier();
    lane->is_busy = false;
    preempt_enable_notrace();
}

#endif
