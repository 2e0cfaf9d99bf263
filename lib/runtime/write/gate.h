/*
 * Judges the calls of sites whose switch says "ask first", so that deadlines, limits and conditions
 * need no thread. All of these keep errno.
 */
#ifndef WAKE_RUNTIME_WRITE_GATE_H
#define WAKE_RUNTIME_WRITE_GATE_H

#include "lib/runtime/state/thread.h"
#include "lib/runtime/write/decisions.h"

/* Before the arguments are evaluated: whether the call goes ahead. */
bool wake_gate_opens(const struct wake_asking_site *site);
/* The same, but it leaves the limit alone. */
bool wake_gate_may_open(const struct wake_asking_site *site);

/*
 * After they are captured, if the switch has both "ask first" and p: the flags of this call. It is
 * to be dropped if they have neither p nor r.
 */
unsigned wake_gate_flags(const struct wake_asking_site *site, const uint64_t *payload,
                         size_t words);

/* Tells a signal handler that this thread is reading its table. Returns whether it was already. */
static inline bool wake_gate_begin_reading(struct wake_gate_state *gate)
{
    bool was_reading = gate->is_reading;
    gate->is_reading = true;
    atomic_signal_fence(memory_order_seq_cst);
    return was_reading;
}

static inline void wake_gate_end_reading(struct wake_gate_state *gate, bool was_reading)
{
    atomic_signal_fence(memory_order_seq_cst);
    gate->is_reading = was_reading;
}

/* The quick way of a call that a tag turns away: true if its thread is already known to fail. */
static inline bool wake_gate_is_shut(const void *its_switch)
{
    struct wake_gate_state *gate = &wake_this_thread->gate;
    if (gate->calls_to_name_check <= 0 || gate->is_reading)
        return false;
    wake_gate_begin_reading(gate);
    struct wake_decisions *table = gate->table;
    const struct wake_decision_slot *slot = wake_decision_slot(table, its_switch);
    bool is_shut = slot &&
                   !(atomic_load_explicit(&slot->openers, memory_order_relaxed) & ~gate->failed) &&
                   wake_decisions_are_current(table);
    wake_gate_end_reading(gate, false);
    gate->calls_to_name_check -= is_shut;
    return is_shut;
}

#endif
