/*
 * Keeps a trace's switches equal to what its remembered rules say, for programs and command alike.
 *
 * A switch is a function of its site and the rules. Whoever changes either works the switches out
 * and stores them, and does so again if the rules have changed meanwhile. So racing changes end in
 * the state of the latest rules, and any change mends what a killed one left.
 */
#ifndef WAKE_RULES_APPLY_RULES_H
#define WAKE_RULES_APPLY_RULES_H

#include "lib/format/site_block.h"
#include "lib/rules/rules.h"

/* Replaces `rules` with those of the trace, and returns their version. */
uint64_t wake_stored_rules(struct wake_image *image, struct wake_rules *rules);

/* Remembers `batch`, after a reset if asked, and applies it. 0, or a negative errno and no change.
 */
int wake_apply_rules(struct wake_image *image, const struct wake_rules *batch, bool reset);

/* Drops the rules whose time is up. Returns whether a deadline had come. */
bool wake_apply_deadlines(struct wake_image *image);

/* Sets the switches of a block that has just been added; `bytes` is its body. */
void wake_apply_rules_to_block(struct wake_image *image, const struct wake_buffer *bytes,
                               const struct wake_site_block *block);

/* The sites that `batch` matches, each once however many objects hold it. */
size_t wake_count_matching_sites(struct wake_image *image, const struct wake_rules *batch);

/* What a site with these flags finds in its switch, which is 0 unless it has to call the runtime.
 */
static inline uint8_t wake_switch_value(unsigned flags)
{
    return flags & (WAKE_FLAGS_ON | WAKE_FLAG_ASK) ? (uint8_t)flags : WAKE_SWITCH_OFF_;
}

#endif
