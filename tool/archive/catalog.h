/* The bodies of BLOCK_SITES and BLOCK_PROGRAM, and the recorder's list of sites. */
#ifndef WAKE_TOOL_ARCHIVE_CATALOG_H
#define WAKE_TOOL_ARCHIVE_CATALOG_H

#include "tool/archive/row_schema.h"
#include "tool/base/bytes.h"

/*
 * The sites of all traces, each once, so that a thousand runs of a program cost no more than one.
 */
struct catalog {
    struct site_table table;
    struct catalog_entry **entries, **queue; /* the queue has those that the file still needs */
    size_t count, capacity, queued, queue_capacity;
    uint32_t last_id; /* 0 if none has been given */
};

/* For an empty catalog: the sites of a file that is appended to keep their ids. */
void catalog_resume(struct catalog *catalog, const struct site_table *stored);
/* Adds the site, or takes over its state. */
void catalog_note(struct catalog *catalog, const struct site *site);
/* The same for a site that has records. Returns its schemas, or NULL if there are no more ids. */
struct row_schema *catalog_use(struct catalog *catalog, const struct site *site);
void catalog_queue_again(struct catalog *catalog, bool used_only);
/* Describes a block's worth of the queue, and says how many to take off it once they are stored. */
size_t catalog_describe(const struct catalog *catalog, struct wake_buffer *out);
void catalog_dequeue(struct catalog *catalog, size_t count);
void catalog_free(struct catalog *catalog);

/*
 * New sites take their size off `*allowance`. False if that runs out or the body is malformed.
 * Known ones take the flags and state of the body only if it `is_latest`.
 */
bool sites_read(struct site_table *table, struct byte_cursor in, uint64_t *allowance,
                bool is_latest);
/* The same from another table, without its ids. */
void sites_merge(struct site_table *table, const struct site_table *from, bool is_latest);

void program_write(const struct program *program, struct wake_buffer *out);
/* What `program` points at lies in the body. */
bool program_read(struct program *program, struct byte_cursor in);

#endif
