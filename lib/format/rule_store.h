/*
 * The remembered rules, as bytes. Nobody locks them, so a stopped or killed command delays no one.
 *
 * A slot holds a whole list, and after it the parts that were appended since. `rules_current` is
 * their version:
 *
 *   bits 0-3 the slot, 4-6 changes given up, 7 a change has begun, 8-39 generation of the list,
 *   40-63 words appended
 *
 * A slot is free, claimed (`claimed_ns` is not 0) or current (`rules_current` names it). A writer
 *   1. claims the current slot, to append. If that is claimed or full, it claims another: a free
 *      one, or else the one that was claimed first;
 *   2. writes its part, or the whole list;
 *   3. publishes that by one swap of `rules_current`, which fails if another writer came first;
 *   4. gives up its claim.
 *
 * A reader loads `rules_current`, copies that slot, and loads `rules_current` again. The first load
 * pairs with step 3; without it the slot could be seen unfilled. The fence before the second load
 * pairs with the step 3 that retires the slot; without it the copy could hold the next claimant's
 * bytes. Checksums expose a claimant that was stopped for so long that its slot was taken.
 */
#ifndef WAKE_FORMAT_RULE_STORE_H
#define WAKE_FORMAT_RULE_STORE_H

#include "lib/base/buffer.h"
#include "lib/format/image.h"

enum { WAKE_RULES_CHANGING = 1 << 7 };

/* Its bytes follow, up to a whole word. */
struct wake_rule_part {
    uint64_t length, checksum;
};

/*
 * Replaces `parts` with what is newer than `*version`, and brings that up to date. Returns whether
 * they follow on from the old version; otherwise they are all there is. Damage reads as no rules.
 */
bool wake_rule_store_read(struct wake_image *image, uint64_t *version, struct wake_buffer *parts);

/* Each is 0; -EAGAIN if `version` is no longer current; or -ENOSPC. Each ends a change. */
int wake_rule_store_append(struct wake_image *image, uint64_t version,
                           const struct wake_buffer *bytes);
int wake_rule_store_replace(struct wake_image *image, uint64_t version,
                            const struct wake_buffer *bytes);

/* Says that a change has begun, unless another writer has said so. */
void wake_rule_store_begin_change(struct wake_image *image);
/* Takes that back, if `version` is current. Whoever is still making the change starts again. */
void wake_rule_store_give_up(struct wake_image *image, uint64_t version);

#endif
