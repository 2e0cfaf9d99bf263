/* Finds the targets in a file, which may be piped, compressed, or a tar or zip file. */
#ifndef WAKE_TOOL_TARGETS_UNPACK_H
#define WAKE_TOOL_TARGETS_UNPACK_H

#include "tool/targets/targets.h"

/* Of the files in a folder or a tar file, only those of the highest rank are meant. */
enum kind_rank { RANK_NONE, RANK_SITES, RANK_EVENTS, RANK_RECORDING };
enum kind_rank rank_of_kind(const struct target_kind *kind);

/*
 * Appends what the file holds; "-" is standard input. With RANK_NONE the file was named, so to
 * find nothing is an error. Otherwise targets of a lower rank are passed over in silence.
 */
enum status targets_unpack(struct targets *targets, const char *path, enum kind_rank least);

#endif
