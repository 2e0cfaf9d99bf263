#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#include "lib/format/folder.h"
#include "tool/archive/decoder.h"
#include "tool/archive/overlap.h"
#include "tool/archive/parts.h"
#include "tool/sources/archive/reader.h"

enum {
    LOOK_AHEAD_BLOCKS = 16,
    /* A crafted file could have a header that claims all the rest inside each bad body. */
    BODIES_TO_SEARCH = 64,
    HELD_RUNS_MAX = BLOCK_WORDS_MAX / RUN_COST,
    HELD_NOTICES_MAX = BLOCK_WORDS_MAX / NOTICE_COST,
};

static void rewind_file(struct archive *archive)
{
    archive->at.offset = sizeof archive->header;
    archive->at.records = 0;
    archive->at.last_kind = BLOCK_RECORDS;
}

void archive_start(struct archive *archive, const struct reading *reading)
{
    archive_read_catalog(archive);
    archive->reading = *reading;
    rewind_file(archive);
    batch_clear(&archive->batch);
    batch_clear(&archive->held);
    struct block early;
    if (archive_seek(&archive->file, reading, &early)) {
        archive->at.offset = block_end(&early);
        archive->at.records = early.header.records_before + early.header.records;
        archive->at.last_kind = early.header.kind;
    }
}

/* Running totals tell how many records the blocks that were passed over held. */
static void count_missing(struct archive *archive, const struct block *block, uint64_t total)
{
    if (total > archive->at.records) {
        uint64_t count = total - archive->at.records;
        report_damage(&archive->target, "%" PRIu64 " records are missing before byte %" PRIu64,
                      count, block->offset);
        *batch_add_notice(&archive->batch) = (struct notice){.kind = EVENT_LOST,
                                                             .counter = block->header.first_counter,
                                                             .ns = block->header.latest_ns,
                                                             .count = count};
    }
    archive->at.records = total;
}

static void search_on(struct archive *archive, uint64_t from)
{
    struct block block;
    bool found = block_find(&archive->file, from, archive->file.size, &block);
    archive->at.offset = found ? block.offset : archive->file.size;
}

static void read_records(struct archive *archive, const struct block *block)
{
    /* It keeps nothing between blocks, so all open archives share its megabytes. */
    static struct decoder decoder;
    struct byte_cursor body;
    if (block_read_body(&archive->file, block, &body) &&
        decoder_read(&decoder, &body, &archive->batch)) {
        process_names_read(&archive->process_names, body);
        archive->at.records += block->header.records;
        return;
    }
    report_damage(&archive->target, "the block at byte %" PRIu64 " cannot be read", block->offset);
    /* If bytes are missing, the next block starts inside what this one claims. */
    if (archive->bad_bodies++ < BODIES_TO_SEARCH)
        search_on(archive, block->offset + sizeof block->header);
}

/* The counter up to which nothing is expected after the blocks that have been read. */
static uint64_t settled_counter(struct archive *archive)
{
    const struct batch *batch = &archive->batch;
    if (batch->word_count > 2 * (size_t)BLOCK_WORDS_MAX || batch->run_count > HELD_RUNS_MAX ||
        batch->notice_count > HELD_NOTICES_MAX)
        return UINT64_MAX;
    struct block block;
    uint64_t offset = archive->at.offset;
    for (int i = 0; i < LOOK_AHEAD_BLOCKS && block_from(&archive->file, offset, &block);
         i++, offset = block_end(&block))
        if (block.header.kind == BLOCK_RECORDS)
            return block.header.first_counter;
    return UINT64_MAX;
}

static void read_block(struct archive *archive, const struct block *block)
{
    archive->at.offset = block_end(block);
    archive->at.last_kind = block->header.kind;
    count_missing(archive, block, block->header.records_before);
    if (block->header.kind == BLOCK_RECORDS)
        read_records(archive, block);
    else
        archive_take_catalog_block(archive, block);
}

static void note_removed_parts(struct archive *archive, uint64_t count)
{
    struct block last = {0};
    block_find_last(&archive->file, &last);
    struct notice *notice = batch_add_notice(&archive->batch);
    *notice = (struct notice){.kind = EVENT_CONTROL, .ns = last.header.latest_ns};
    snprintf(notice->text, sizeof notice->text,
             "rotation removed %" PRIu64 " of the files before they were read", count);
}

static enum next move_to_next_part(struct archive *archive)
{
    uint64_t expected = archive->header.part + 1;
    int fd = parts_open_next(archive->target.path, &archive->header);
    if (fd < 0)
        return NEXT_END;
    if (archive->header.part > expected)
        note_removed_parts(archive, archive->header.part - expected);
    close(archive->file.fd);
    archive->file.fd = fd;
    archive->catalog_end = archive->crashes.count = 0;
    block_file_measure(&archive->file);
    rewind_file(archive);
    return NEXT_EVENT;
}

/* No whole block is left within the size that the file had when it was last measured. */
static enum next reach_end(struct archive *archive)
{
    struct block_file *file = &archive->file;
    bool closed = archive->at.last_kind == BLOCK_END || archive->at.last_kind == BLOCK_CONTINUED;
    if (closed && archive->at.offset < file->size)
        report_damage(&archive->target, "stray bytes follow its end, at byte %" PRIu64,
                      archive->at.offset);
    if (!archive->reading.follow || archive->at.last_kind == BLOCK_END)
        return NEXT_END;
    if (closed)
        return move_to_next_part(archive);

    bool growing = wake_trace_is_running(file->fd);
    uint64_t size = file->size;
    block_file_measure(file);
    if (file->size != size)
        return NEXT_EVENT;
    if (!growing)
        archive_report_cut(archive, archive->at.offset);
    return growing ? NEXT_IDLE : NEXT_END;
}

static enum next advance(struct archive *archive)
{
    struct block block, later;
    enum block_verdict verdict = block_at(&archive->file, archive->at.offset, &block);
    if (verdict == BLOCK_WHOLE) {
        read_block(archive, &block);
        return NEXT_EVENT;
    }
    /* A block that runs past the end has lost bytes of its own, if a whole one starts within it. */
    if (verdict == BLOCK_CUT &&
        !block_find(&archive->file, archive->at.offset + 1, archive->file.size, &later))
        return reach_end(archive);
    search_on(archive, archive->at.offset + 1);
    report_damage(&archive->target, "bytes %" PRIu64 " to %" PRIu64 " hold no whole block",
                  block.offset, archive->at.offset - 1);
    return NEXT_EVENT;
}

enum next archive_next_batch(struct archive *archive)
{
    batch_swap(&archive->batch, &archive->held);
    enum next next = advance(archive);
    batch_sort_runs(&archive->batch);
    batch_sort_notices(&archive->batch);
    batch_split(&archive->batch, next == NEXT_EVENT ? settled_counter(archive) : UINT64_MAX,
                &archive->held);
    return batch_is_empty(&archive->batch) ? next : NEXT_EVENT;
}
