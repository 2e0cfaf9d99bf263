/*
 * The remembered rules, as bytes. Nobody locks them, so a stopped or killed command delays no one.
 *
 * A slot is free, claimed (`claimed_ns` is not 0) or current (`rules_current` names it). A writer
 *   1. claims a slot that is not current: a free one, or else the one that was claimed first;
 *   2. fills it;
 *   3. makes it current by one swap of `rules_current`, which fails if another writer came first;
 *   4. gives up its claim.
 * Each swap raises the generation in `rules_current`, so no value comes twice.
 *
 * A reader loads `rules_current`, copies that slot, and loads `rules_current` again. The first load
 * pairs with step 3; without it the slot could be seen unfilled. The fence before the second load
 * pairs with the step 3 that retires the slot; without it the copy could hold the next claimant's
 * bytes. A checksum exposes a claimant that was stopped for so long that its slot was taken.
 */
#ifndef WAKE_FORMAT_RULE_STORE_H
#define WAKE_FORMAT_RULE_STORE_H

#include "lib/base/buffer.h"
#include "lib/format/image.h"

/* Returns the version that it copied. A damaged store reads as empty. */
uint64_t wake_rule_store_read(struct wake_image *image, struct wake_buffer *bytes);

/* 0; -EAGAIN if `version` is no longer current; -ENOSPC. */
int wake_rule_store_write(struct wake_image *image, uint64_t version,
                          const struct wake_buffer *bytes);

#endif
