#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#include "lib/format/folder.h"
#include "lib/os/life.h"
#include "tool/archive/decoder.h"
#include "tool/archive/overlap.h"
#include "tool/archive/parts.h"
#include "tool/sources/archive/reader.h"

enum {
    /* A crafted file could have a header that claims all the rest inside each bad body. */
    BODIES_TO_SEARCH = 64,
    HELD_RUNS_MAX = BLOCK_WORDS_MAX / RUN_COST,
    HELD_NOTICES_MAX = BLOCK_WORDS_MAX / NOTICE_COST,
};

void archive_start(struct archive *archive, const struct reading *reading)
{
    archive->reading = *reading;
    archive->gap = (struct gap){0};
    batch_clear(&archive->batch);
    batch_clear(&archive->held);
    archive_prepare_skipping(archive);
    archive_seek_start(archive);
    part_release(current_part(archive));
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
    const struct part *part = current_part(archive);
    bool goes_on =
        archive->at.part + 1 < archive->part_count && part[1].header.part == part->header.part + 1;
    return next_block_counter(&archive->file, archive->at.offset,
                              goes_on ? part[1].first_counter : UINT64_MAX);
}

static void read_block(struct archive *archive, const struct block *block)
{
    if (current_part(archive)->was_empty && block->offset == sizeof(struct archive_header))
        archive->at.records = block->header.records_before;
    archive->at.offset = block_end(block);
    archive->at.last_kind = block->header.kind;
    count_missing(archive, block, block->header.records_before);
    if (block->header.kind != BLOCK_RECORDS)
        archive_take_catalog_block(archive, block);
    else if (archive_can_skip(archive, block))
        archive->at.records += block->header.records;
    else
        read_records(archive, block);
}

static uint64_t first_ns_of(const struct batch *batch, const struct run *run)
{
    struct wake_record_walk walk = batch_walk(batch, run);
    for (struct wake_record record; wake_walk_next(&walk, &record);)
        if (record.kind == WAKE_RECORD_SITE)
            return wake_context_ns(&walk.context, record.ticks);
    return run->context.ns;
}

/* The gap ends where the batch begins. */
static void tell_of_gap(struct archive *archive)
{
    struct batch *batch = &archive->batch;
    struct gap gap = archive->gap;
    uint64_t ns = batch->run_count ? UINT64_MAX : gap.from_ns;
    for (size_t i = 0; i < batch->run_count; i++) {
        uint64_t first_ns = first_ns_of(batch, &batch->runs[i]);
        ns = first_ns < ns ? first_ns : ns;
    }
    ns = ns > gap.from_ns ? ns : gap.from_ns;
    struct notice *notice = batch_add_notice(batch);
    *notice = (struct notice){.kind = EVENT_CONTROL, .ns = ns};
    snprintf(notice->text, sizeof notice->text, "%" PRIu64 " %s missing from the recording here",
             gap.files, gap.files == 1 ? "file is" : "files are");
    if (gap.records)
        *batch_add_notice(batch) = (struct notice){
            .kind = EVENT_LOST, .ns = ns, .from_ns = gap.from_ns, .count = gap.records};
    archive->gap = (struct gap){0};
}

/* A follower finds the next file by name, and has no more use for this one. */
static bool find_next_part(struct archive *archive)
{
    struct part *part = current_part(archive);
    struct archive_header header = part->header;
    int fd = parts_open_next(part->path, &header);
    if (fd < 0)
        return false;
    archive_read_catalog(archive);
    part_park(part, true);
    archive_add_part(archive, part->path, fd, &header);
    return true;
}

static enum next move_to_next_part(struct archive *archive)
{
    const struct part *left = current_part(archive), *part = left + 1;
    uint64_t records = archive->at.records;
    uint64_t files = part->header.part - left->header.part - (left->fd >= 0);
    bool has_totals = left->header.version > 1 && part->records_before > records;
    if (files && !archive->gap.files)
        archive->gap.from_ns = left->latest_ns;
    archive->gap.files += files;
    archive_enter_part(archive, archive->at.part + 1);
    if (has_totals && files)
        archive->gap.records += part->records_before - records;
    else if (has_totals)
        archive->at.records = records; /* the last file was cut, and the next block counts that */
    if (archive_seek(archive, 0))
        archive->gap = (struct gap){0};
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
    if (archive->at.part + 1 < archive->part_count)
        return move_to_next_part(archive);
    if (!archive->reading.follow || archive->at.last_kind == BLOCK_END || file->fd < 0)
        return NEXT_END;
    if (closed)
        return find_next_part(archive) ? move_to_next_part(archive) : NEXT_END;

    bool growing = wake_file_lock_state(file->fd) == WAKE_LIFE_RUNNING;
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
    part_hold(current_part(archive), &archive->file);
    enum next next = advance(archive);
    if (archive->gap.files && (next == NEXT_END || !batch_is_empty(&archive->batch)))
        tell_of_gap(archive);
    batch_sort_runs(&archive->batch);
    batch_sort_notices(&archive->batch);
    batch_split(&archive->batch, next == NEXT_EVENT ? settled_counter(archive) : UINT64_MAX,
                &archive->held);
    part_release(current_part(archive));
    return batch_is_empty(&archive->batch) ? next : NEXT_EVENT;
}
