/* Standard output, or the file of -o, which appears whole or not at all. */
#ifndef WAKE_TOOL_CLI_OUTPUT_FILE_H
#define WAKE_TOOL_CLI_OUTPUT_FILE_H

#include "lib/base/buffer.h"
#include "tool/model/target.h"
#include "tool/system/private_file.h"

struct output_file {
    const char *name;
    int fd;
    int error; /* of the write that failed; nothing is written after it */
    bool is_draft;
    struct private_draft draft;
};

/*
 * `path` may be NULL or "-". A file that can be a target is never replaced. With `in_place` the
 * file grows under its own name, for others to follow.
 */
enum status output_open(struct output_file *output, const char *path, bool in_place);
/* The same with no `in_place`, but a file of this kind may be replaced. */
enum status output_replace(struct output_file *output, const char *path,
                           const struct target_kind *kind);
/* Empties `pending`. Also detects a reader that has left, even if there is nothing to write. */
void output_write(struct output_file *output, struct wake_buffer *pending);
/* Keeps the file if it is `complete` and all was written. A closed pipe is no error. */
enum status output_close(struct output_file *output, bool complete);

#endif
