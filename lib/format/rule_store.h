/*
 * The remembered rules, as bytes. Nobody locks them, so a stopped or killed command holds up no
 * one.
 *
 * A writer claims a slot that is not the current one, fills it, and makes it current with one swap,
 * which fails if another writer came first. A reader copies the current slot, and keeps the copy if
 * that slot is still current.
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
