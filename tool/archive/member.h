/* The body of BLOCK_MEMBER: one run among those of an archive, and how it stood. */
#ifndef WAKE_TOOL_ARCHIVE_MEMBER_H
#define WAKE_TOOL_ARCHIVE_MEMBER_H

#include "tool/archive/writer.h"

struct member {
    struct program program;
    uint32_t first_stream, stream_count; /* its events are those with an `origin` among these */
    bool is_core, lacks_trace;
    const char *command;        /* a core's command line; never NULL */
    struct byte_cursor crashes; /* each a length and a body, as in BLOCK_CRASH */
    struct byte_cursor stacks;  /* as of stacks_write; empty if they are yet to be resolved */
};

void archive_add_member(struct archive_writer *writer, const struct member *member);
/* What `member` points at lies in the body. */
bool member_read(struct member *member, struct byte_cursor in);

#endif
