/* The file that a recorder appends whole blocks to, and the older files that it rotates out. */
#ifndef WAKE_TOOL_ARCHIVE_OUTPUT_H
#define WAKE_TOOL_ARCHIVE_OUTPUT_H

#include "tool/archive/pack.h"
#include "tool/base/report.h"

struct archive_options {
    const char *path;
    bool force;
    uint64_t rotate_size; /* 0 for one file */
    uint64_t keep;        /* files, with the current one; 0 for all */
};

/* Kept free for the last blocks, which say what was lost and how the program ended. */
enum { CLOSING_ROOM = 1024 };

struct archive_file {
    int fd;
    bool regular, created;
    uint64_t part, size, reserved;
    uint64_t catalog, records, latest_ns; /* as in the next block's header */
};

struct archive_output {
    struct archive_options options;
    struct archive_file file;
    uint64_t id;
    bool begun;   /* a block has been offered to it */
    bool closing; /* CLOSING_ROOM may be used */
};

/* Claims the file, and leaves what it holds alone until the first block is appended. */
enum status archive_output_open(struct archive_output *output,
                                const struct archive_options *options);
/* Removes the file if this recorder made it and never offered it a block. 0 or an errno. */
int archive_output_close(struct archive_output *output);

/* Whether the file has to be rotated before it takes this block. */
bool archive_output_is_too_full(const struct archive_output *output,
                                const struct packed_block *block);
/* These return 0, or an errno and leave the file as it was. */
int archive_output_append(struct archive_output *output, struct packed_block *block);
int archive_output_rotate(struct archive_output *output);

#endif
