/* An open archive: what its catalog says, and where the reading of its records stands. */
#ifndef WAKE_TOOL_SOURCES_ARCHIVE_READER_H
#define WAKE_TOOL_SOURCES_ARCHIVE_READER_H

#include "tool/archive/block.h"
#include "tool/archive/process_names.h"
#include "tool/model/batch.h"

struct offsets {
    uint64_t *items;
    size_t count, capacity;
};

struct file_position {
    uint64_t offset;  /* of the next block */
    uint64_t records; /* that the file holds before it */
    enum block_kind last_kind;
};

enum wakefulness { ARCHIVE_STARTED, ARCHIVE_DOZING, ARCHIVE_AWAKE };

struct archive {
    struct target target;
    struct archive_header header;
    struct block_file file;
    bool growing, cut_is_reported;

    struct site_table sites;
    uint64_t site_allowance;
    struct offsets crashes;
    char *program_body, *host;
    uint64_t catalog_end; /* the catalog blocks before this offset have been read */

    struct reading reading;
    struct file_position at;
    unsigned bad_bodies;
    struct batch batch, held; /* held: what is not older than all of the next block */
    struct batch_reader events;
    struct process_names process_names;
    enum wakefulness wakefulness;
    void *first_event; /* its payload or text, while dozing */
};

/* Reads the catalog as far as the file has grown, and reports a cut. */
void archive_read_catalog(struct archive *archive);
/* Reads this block, if it belongs to the catalog and is new. */
void archive_take_catalog_block(struct archive *archive, const struct block *block);
void archive_report_cut(struct archive *archive, uint64_t whole_up_to);

/* The first block that `reading` needs, found by binary search. False if that is the very first. */
bool archive_seek(struct block_file *file, const struct reading *reading, struct block *block);

void archive_start(struct archive *archive, const struct reading *reading);
/* Replaces `archive->batch`, perhaps by an empty one. */
enum next archive_next_batch(struct archive *archive);

#endif
