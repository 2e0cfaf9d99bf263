/* Resolved stacks as bytes, for an archive. docs/archive-format.md lists the fields. */
#ifndef WAKE_TOOL_UNWIND_STACKS_CODEC_H
#define WAKE_TOOL_UNWIND_STACKS_CODEC_H

#include "tool/base/bytes.h"
#include "tool/unwind/stacks.h"

void stacks_write(const struct stacks *stacks, struct wake_buffer *out);
/* Adds to `stacks`. `in` is untrusted; false if it is malformed. */
bool stacks_read(struct stacks *stacks, struct byte_cursor in);

#endif
