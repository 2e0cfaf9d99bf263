/* What an archive offers beyond the common interface. */
#ifndef WAKE_TOOL_SOURCES_ARCHIVE_ARCHIVE_H
#define WAKE_TOOL_SOURCES_ARCHIVE_ARCHIVE_H

#include "tool/archive/layout.h"
#include "tool/model/target.h"

extern const struct target_kind archive_kind;

/*
 * If both are archives with different files of one recording, `target` takes the files of `other`
 * and closes it. They then read as one run. Neither may have been started.
 */
bool archive_join(struct target *target, struct target *other);

/* The records of the recording that came before its first file here. */
uint64_t archive_records_before(struct target *target);

/* Calls `visit` with the body of each BLOCK_CRASH, BLOCK_STACK or BLOCK_MEMBER. */
void archive_visit_blocks(struct target *target, enum block_kind kind,
                          void (*visit)(void *context, const void *body, size_t size),
                          void *context);

#endif
