/*
 * What the rules say of each "ask first" site, worked out at its first call and kept in a table.
 *
 * A table serves one version of the rules. It only grows, under the lock, and is read without it.
 * Each thread holds on to the last table that it used, and the last to let go of one frees it.
 */
#ifndef WAKE_RUNTIME_WRITE_DECISIONS_H
#define WAKE_RUNTIME_WRITE_DECISIONS_H

#include "lib/rules/condition.h"
#include "lib/runtime/start/sites.h"

/* In a set of steps, bit 0 stands for all those that have no bit of their own. */
enum { WAKE_OTHER_STEPS = 1 };

/* A rule, with its conditions parsed. Those on the thread come first. */
struct wake_rule_step {
    struct wake_rule rule;
    uint64_t bit; /* under which a thread remembers whether it meets those; or 0 */
    uint32_t thread_conditions, count;
    struct wake_condition conditions[];
};

struct wake_decision {
    struct wake_verdict start; /* of the rules before the first with a condition */
    uint64_t valid_until;      /* on the boot clock; 0 for as long as its table */
    struct wake_rate_limit *rate_limit;
    bool needs_arguments;
    uint32_t count;
    const struct wake_rule_step *steps[];
};

struct wake_decision_slot {
    const void *_Atomic its_switch;
    _Atomic uint64_t openers; /* a call can go ahead only if it meets one of these steps */
    const struct wake_decision *_Atomic decision;
    uint64_t padding;
};

struct wake_decisions {
    _Atomic uint64_t version;
    const _Atomic uint64_t *current_version; /* in the trace */
    unsigned shift;                          /* from a hash to a slot */
    _Atomic bool tests_thread_name;

    /* The rest is under the lock. */
    size_t size, holders, slots_used, room_used, room_size;
    unsigned scale, bits_used;
    const struct wake_rule_step **step_of_rule;
    char *room;

    _Alignas(32) struct wake_decision_slot slots[];
};

/* A site that asks. It has a `row`, or else `info` and `place`. */
struct wake_asking_site {
    _Atomic uint8_t *its_switch;
    const struct wake_site *row;
    const struct wake_site_info *info;
    struct wake_place place;
};

/* The slot that holds `key`, searching from the site's own. With NULL, that is an empty one. */
static inline struct wake_decision_slot *
wake_search_decisions(struct wake_decisions *table, const void *its_switch, const void *key)
{
    size_t at = (uint32_t)((uintptr_t)its_switch * 0x9e3779b9U) >> table->shift;
    for (;; at = (at + 1) & (UINT32_MAX >> table->shift)) {
        const void *found =
            atomic_load_explicit(&table->slots[at].its_switch, memory_order_acquire);
        if (__builtin_expect(found == key, 1))
            return &table->slots[at];
        if (!found)
            return NULL;
    }
}

static inline struct wake_decision_slot *wake_decision_slot(struct wake_decisions *table,
                                                            const void *its_switch)
{
    return wake_search_decisions(table, its_switch, its_switch);
}

static inline bool wake_decisions_are_current(const struct wake_decisions *table)
{
    return atomic_load_explicit(&table->version, memory_order_relaxed) ==
           atomic_load_explicit(table->current_version, memory_order_relaxed);
}

/* The rest need the lock. */

/* Its decision in runtime->decisions, which may be a new table. NULL if there is no memory. */
const struct wake_decision *wake_decide(struct wake_runtime *runtime,
                                        const struct wake_asking_site *site);
void wake_decisions_release(struct wake_decisions *table);

#endif
