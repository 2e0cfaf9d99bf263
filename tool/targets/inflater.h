/*
 * Unpacks gzip and zstd, in front of libarchive. That would not check the checksum of gzip, and it
 * refuses the larger windows of `zstd --long`.
 */
#ifndef WAKE_TOOL_TARGETS_INFLATER_H
#define WAKE_TOOL_TARGETS_INFLATER_H

#include "tool/targets/inflow.h"

struct inflater;

/* NULL if the head of `packed` is of neither format. */
struct inflater *inflater_open(struct inflow *packed);
/* Gives 0 at the end, also if that is early. */
size_t inflater_read(struct inflater *inflater, void *bytes, size_t size);
/* Sets the damage of `packed`, if it was cut short or malformed. Takes NULL too. */
void inflater_close(struct inflater *inflater);

#endif
