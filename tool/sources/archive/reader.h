/* An open archive: its files, what their catalogs say, and where the reading stands. */
#ifndef WAKE_TOOL_SOURCES_ARCHIVE_READER_H
#define WAKE_TOOL_SOURCES_ARCHIVE_READER_H

#include "tool/archive/block.h"
#include "tool/archive/process_names.h"
#include "tool/archive/summary.h"
#include "tool/model/batch.h"
#include "tool/model/held_event.h"
#include "tool/sources/archive/archive.h"

struct offsets {
    uint64_t *items;
    size_t count, capacity;
};

/* One file of the recording. */
struct part {
    char *path;
    struct archive_header header;
    int fd;         /* -1 between uses, if it is parked */
    bool is_parked; /* descriptors are scarce, so it is opened for each use */
    bool growing, cut_is_reported;
    uint64_t catalog_end;   /* the catalog blocks before this offset have been met */
    struct offsets extras;  /* those that hold neither sites nor the program */
    uint64_t first_counter; /* of its first block of records; UINT64_MAX if that starts afresh */
    uint64_t records_before, records_after, latest_ns;
    bool was_empty; /* when it was opened, so `records_before` is not known */
};

struct file_position {
    size_t part;
    uint64_t offset;  /* of the next block */
    uint64_t records; /* that the recording holds before it */
    enum block_kind last_kind;
};

/* Files that were missing before the current one, and have yet to be told of. */
struct gap {
    uint64_t files, records, from_ns;
};

/* Read at first use. */
struct member_views {
    struct member_view *items;
    size_t count, capacity;
    struct stream_start *starts; /* in order of stream; NULL until they are read */
};

/* For a reading with a `thread_tail`. */
struct thread_tails {
    struct summary left; /* every thread, with its records that have yet to be passed */
    size_t joined;       /* how many there were when they were last joined */
    uint64_t *starts;    /* for each, a counter from which on it has enough records */
};

/* See read_first_event. */
enum archive_stage { STAGE_STARTED, STAGE_FIRST_EVENT_GIVEN, STAGE_READING };

struct archive {
    struct target target; /* its path is the current part's */
    struct part *parts;   /* in order */
    size_t part_count, part_capacity;
    struct block_file file; /* of the current part, while that is held */

    struct site_table sites;
    uint64_t site_allowance;
    uint64_t bound_end; /* the sites' ids are those of the current part, up to this offset */
    char *program_body, *host;
    struct member_views members;

    struct reading reading;
    struct file_position at;
    struct gap gap;
    unsigned bad_bodies;
    struct summary summary; /* of the block at hand */
    uint64_t reached_ns;    /* the latest time before it */
    struct thread_tails tails;
    bool has_read_records;
    struct batch batch, held; /* held: what is not older than all of the next block */
    struct batch_reader events;
    struct process_names process_names;
    enum archive_stage stage;
    struct held_event *first_event;
};

static inline struct archive *archive_of(struct target *target)
{
    return (struct archive *)target;
}

static inline struct part *current_part(struct archive *archive)
{
    return &archive->parts[archive->at.part];
}

/* part.c */
/* Owns `fd`. The part goes last, and is not yet the current one. */
void archive_add_part(struct archive *archive, const char *path, int fd,
                      const struct archive_header *header);
/* Points `file` at the part. If that has gone since, the file reads as empty. */
bool part_hold(struct part *part, struct block_file *file);
void part_release(struct part *part);
/* Parks it, if it can be opened again and `always` or descriptors are scarce. */
void part_park(struct part *part, bool always);
void part_free(struct part *part);
/* Makes it the current part and holds it, with its catalog read. */
void archive_enter_part(struct archive *archive, size_t index);

/* read_catalog.c: these take the current part, which must be held. */
/* Reads the catalog as far as the file has grown, and reports a cut. */
void archive_read_catalog(struct archive *archive);
/* Reads this block, if it belongs to the catalog and is new. */
void archive_take_catalog_block(struct archive *archive, const struct block *block);
void archive_report_cut(struct archive *archive, uint64_t whole_up_to);

/* members.c */
void member_views_free(struct member_views *views);

/* seek.c */
/* Goes to the first block that `archive->reading` needs, and holds its part. */
void archive_seek_start(struct archive *archive);
/* Passes the current part's blocks before `since_ns` and its last `tail` records. False if none. */
bool archive_seek(struct archive *archive, uint64_t tail);
/*
 * The lowest counter of the next block of records from `offset` on: UINT64_MAX if the order starts
 * afresh before that, and `otherwise` if the file has none.
 */
uint64_t next_block_counter(struct block_file *file, uint64_t offset, uint64_t otherwise);

/* skip.c */
typedef void summary_visitor(void *context, const struct block_header *, const struct summary *);
/* Goes on to the end of the last part, and leaves no part held. */
void archive_visit_summaries(struct archive *archive, struct file_position from,
                             summary_visitor *visit, void *context);
void archive_prepare_skipping(struct archive *archive);
/* Whether the summary shows that this block of records need not be read. Ask once, in order. */
bool archive_can_skip(struct archive *archive, const struct block *block);

/* read_records.c */
void archive_start(struct archive *archive, const struct reading *reading);
/* Replaces `archive->batch`, perhaps by an empty one. */
enum next archive_next_batch(struct archive *archive);

#endif
