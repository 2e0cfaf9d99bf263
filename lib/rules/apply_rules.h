/*
 * Keeps a trace's switches true to its remembered rules, for programs and command alike.
 *
 * At every moment a switch either says what the current rules say of its site, or says "ask first".
 * The gate then judges the site by those rules. A change
 *   1. says in the rules' version that it has begun, which stops others from settling switches;
 *   2. marks each switch that will change as WAKE_SWITCH_UNSETTLED;
 *   3. publishes the new rules by one swap, or starts again if another change came first;
 *   4. settles each switch that says "ask first".
 * So the change takes effect at step 3, for all sites at once, wherever its author is killed.
 * Whoever settles a switch looks at the version again after the store, and marks the switch if that
 * has moved. The store and the look pair with steps 1 and 2: one side sees the other's.
 */
#ifndef WAKE_RULES_APPLY_RULES_H
#define WAKE_RULES_APPLY_RULES_H

#include "lib/format/site_block.h"
#include "lib/rules/rule_cache.h"

/* The flag p sends a call down the general path, which asks the gate for the call's real flags. */
enum {
    WAKE_SWITCH_UNSETTLED = WAKE_FLAG_ASK | WAKE_FLAG_PRINT,
    WAKE_SWITCH_BY_CALL = WAKE_FLAG_ASK | WAKE_FLAGS_ON,
};

/* Remembers `batch` and applies it. 0, or a negative errno and no change. `cache` may be NULL. */
int wake_apply_rules(struct wake_image *image, const struct wake_rules *batch,
                     struct wake_rule_cache *cache);

/* Ends the rules whose time is up, and settles all switches if there were any. */
void wake_apply_deadlines(struct wake_image *image, struct wake_rule_cache *cache);

/* Sets the switches of a block that has just been added; `bytes` is its body. */
void wake_apply_rules_to_block(struct wake_image *image, struct wake_rule_cache *cache,
                               const struct wake_buffer *bytes,
                               const struct wake_site_block *block);

/* Stores what the rules of `version` say. False, and no harm done, if those are out of date. */
bool wake_settle_switch(const struct wake_image *image, uint64_t version, _Atomic uint8_t *place,
                        uint8_t value);

/* The sites that `batch` matches, each once however many objects hold it. */
size_t wake_count_matching_sites(struct wake_image *image, const struct wake_rules *batch);

/* A site's state: its flags, or else one of the values of a switch that says "ask first". */
static inline uint8_t wake_state_value(const struct wake_verdict *verdict)
{
    if (!(verdict->flags & WAKE_FLAG_ASK))
        return (uint8_t)verdict->flags;
    if (verdict->is_conditional || verdict->flags & WAKE_FLAG_PRINT)
        return WAKE_SWITCH_BY_CALL;
    return verdict->flags & (WAKE_FLAG_ASK | WAKE_FLAG_RECORD);
}

/* What a site in this state finds in its switch. */
static inline uint8_t wake_switch_value(unsigned state)
{
    return state & (WAKE_FLAGS_ON | WAKE_FLAG_ASK) ? (uint8_t)state : WAKE_SWITCH_OFF_;
}

#endif
