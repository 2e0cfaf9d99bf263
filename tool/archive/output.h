/* The file that a recorder appends whole blocks to, and the older files that it rotates out. */
#ifndef WAKE_TOOL_ARCHIVE_OUTPUT_H
#define WAKE_TOOL_ARCHIVE_OUTPUT_H

#include "tool/archive/pack.h"
#include "tool/archive/retention.h"
#include "tool/model/site_table.h"

struct archive_options {
    const char *path;
    const int *descriptor; /* unless NULL: it is written in order, and `path` only names it */
    bool force, append;
    uint64_t rotate_size; /* 0 for one file */
    struct keep_limits keep;
};

/* Kept free for the last blocks, which say what was lost and how the program ended. */
enum { CLOSING_ROOM = 1024 };

struct archive_file {
    int fd;
    bool regular, created;
    bool has_events;   /* so it may be rotated */
    uint64_t first_ns; /* when it got the first, on the monotonic clock */
    uint64_t part, size, reserved;
    uint64_t catalog, records, latest_ns; /* as in the next block's header */
};

struct archive_output {
    struct archive_options options;
    struct archive_file file;
    struct wake_file_place place;
    struct retention retention;
    uint64_t id;
    bool resumed; /* it goes on from the files of an earlier recorder */
    bool was_cut; /* who did not finish them */
    bool begun;   /* a block has been offered to it */
    bool closing; /* CLOSING_ROOM may be used */
};

/*
 * claim.c: claims the file, and leaves what it holds alone until the first block is appended.
 * `sites` gets those that it describes already.
 */
enum status archive_output_open(struct archive_output *output,
                                const struct archive_options *options, struct site_table *sites);
/* Makes the file that comes after `before`, which is all zero for the first. 0 or an errno. */
int archive_file_create(struct archive_file *file, const struct wake_file_place *place,
                        const struct archive_file *before);
/* Writes the header of a new file, so that a recorder that is killed now leaves an archive. */
void archive_output_stake(struct archive_output *output);
/* Removes the file if this recorder made it and never offered it a block. 0 or an errno. */
int archive_output_close(struct archive_output *output);

/* Whether the file has to be rotated before it takes this block. */
bool archive_output_is_too_full(const struct archive_output *output,
                                const struct packed_block *block);
bool archive_output_is_too_old(const struct archive_output *output);
/* Removes the files that --keep no longer wants. */
void archive_output_prune(struct archive_output *output);
/* These return 0, or an errno and leave the file as it was. */
int archive_output_append(struct archive_output *output, struct packed_block *block);
int archive_output_rotate(struct archive_output *output);

#endif
