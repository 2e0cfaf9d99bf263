/*
 * Writes an archive. A write that fails is reported once and does not stop it: what did not fit is
 * counted, and the count goes into the next block that does.
 */
#ifndef WAKE_TOOL_ARCHIVE_WRITER_H
#define WAKE_TOOL_ARCHIVE_WRITER_H

#include "tool/archive/encoder.h"
#include "tool/archive/output.h"

enum { ROTATE_SIZE_MIN = 4096 };

struct archive_writer;

enum status archive_create(const struct archive_options *options, struct archive_writer **writer);
/* Leaves no file behind, and an existing one as it was, if nothing was added or flushed. */
enum status archive_close(struct archive_writer *writer);

/* The last one holds. */
void archive_set_program(struct archive_writer *writer, const struct program *program);
/* Sites that have records need not be added. */
void archive_add_sites(struct archive_writer *writer, const struct site_list *list);
/* For BLOCK_CRASH and BLOCK_MEMBER. */
void archive_add_block(struct archive_writer *writer, enum block_kind kind, const void *body,
                       size_t size);

/* A batch of up to this many bytes goes into one block. A far larger one is cut up by time. */
size_t archive_batch_size(const struct archive_writer *writer);
void archive_add_batch(struct archive_writer *writer, struct source_trace *source,
                       const struct batch *batch);

/* Writers may soon have to wait, so for the block that is filling, time is worth more than size. */
void archive_hurry(struct archive_writer *writer);

/* Puts all that was added into the file, and lets files go by their age. */
void archive_flush(struct archive_writer *writer);
/* Where the next block will go. */
struct archive_position {
    uint64_t id, part, size;
};

struct archive_position archive_position(const struct archive_writer *writer);
/* The calls that this writer has stored as lost. */
uint64_t archive_lost(const struct archive_writer *writer);
/* Marks it as complete, after a last notice, which gets a counter beyond all others. */
void archive_finish(struct archive_writer *writer, struct notice last);
/* The same with no notice. */
void archive_end(struct archive_writer *writer);

#endif
