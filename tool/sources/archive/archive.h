/* What an archive offers beyond the common interface. */
#ifndef WAKE_TOOL_SOURCES_ARCHIVE_ARCHIVE_H
#define WAKE_TOOL_SOURCES_ARCHIVE_ARCHIVE_H

#include "tool/archive/member.h"

extern const struct target_kind archive_kind;

/*
 * If both are archives with different files of one recording, `target` takes the files of `other`
 * and closes it. They then read as one run. Neither may have been started.
 */
bool archive_join(struct target *target, struct target *other);

/* The records of the recording that came before its first file here. */
uint64_t archive_records_before(struct target *target);

/* Calls `visit` with the body of each BLOCK_CRASH or BLOCK_MEMBER. */
void archive_visit_blocks(struct target *target, enum block_kind kind,
                          void (*visit)(void *context, const void *body, size_t size),
                          void *context);

/* members.c: the runs that it describes one by one. Any other kind of target has none. */
size_t archive_member_count(struct target *target);
/* A target with just that run's events. It is part of the archive, so read one at a time. */
struct target *archive_member_at(struct target *target, size_t index);
/* Of the member that the event belongs to; their count if there is none. */
size_t archive_member_index(struct target *target, const struct event *event);
/* NULL unless the target is from archive_member_at. */
const struct member *target_member(const struct target *target);

#endif
