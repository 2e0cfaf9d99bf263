/* Passes over the blocks whose summaries show that a reading has no use for them. */
#include "lib/os/clock.h"
#include "tool/sources/archive/reader.h"

/* Up to here, checking the blocks that are skipped takes a millisecond or two. */
enum { CHECKED_SIZE_MAX = 8 << 20 };
#define LATENESS_NS (5 * WAKE_NS_PER_S)

static bool read_summary(struct block_file *file, const struct block *block,
                         struct summary *summary)
{
    struct byte_cursor bytes;
    return block_read_summary(file, block, &bytes) && summary_read(summary, bytes);
}

/* The list is joined whenever it has doubled, so it grows with the threads and not the blocks. */
static void count_threads(struct archive *archive, struct block_file *file, size_t *joined)
{
    struct summary *all = &archive->threads_left, *one = &archive->summary;
    struct block block;
    for (uint64_t offset = sizeof(struct archive_header); block_from(file, offset, &block);
         offset = block_end(&block)) {
        if (block.header.kind != BLOCK_RECORDS || !read_summary(file, &block, one))
            continue;
        for (size_t i = 0; i < one->thread_count; i++)
            summary_add_thread(all, one->threads[i].thread, one->threads[i].records);
        if (all->thread_count > 2 * *joined) {
            summary_join_threads(all);
            *joined = all->thread_count;
        }
    }
}

void archive_prepare_skipping(struct archive *archive)
{
    summary_clear(&archive->threads_left);
    archive->has_read_records = false;
    archive->reached_ns = 0;
    if (!archive->reading.thread_tail)
        return;
    struct block_file file = {0};
    size_t joined = 0;
    for (struct part *part = archive->parts; part < archive->parts + archive->part_count; part++) {
        if (part_hold(part, &file)) {
            block_file_measure(&file);
            count_threads(archive, &file, &joined);
        }
        part_release(part);
    }
    summary_join_threads(&archive->threads_left);
    block_file_rest(&file);
}

/* A gap is told with the block after it. */
static bool has_notices(const struct archive *archive)
{
    return archive->summary.has_notices || archive->gap.files;
}

/* Whether each of the block's threads has enough records after it. */
static bool is_before_every_tail(struct archive *archive)
{
    const struct summary *summary = &archive->summary;
    bool is_before = true;
    for (size_t i = 0; i < summary->thread_count; i++) {
        const struct thread_count *here = &summary->threads[i];
        struct thread_count *left = summary_find_thread(&archive->threads_left, here->thread);
        if (left)
            left->records -= here->records < left->records ? here->records : left->records;
        is_before &= left && left->records >= archive->reading.thread_tail;
    }
    return is_before;
}

/* The first block is always read, since it says when the records begin. */
static bool skip_for_tails(struct archive *archive)
{
    const struct reading *reading = &archive->reading;
    const struct summary *summary = &archive->summary;
    if (!is_before_every_tail(archive) || has_notices(archive) || !archive->has_read_records) {
        archive->has_read_records |= summary->thread_count != 0;
        return false;
    }
    for (size_t i = 0; i < summary->thread_count; i++)
        reading->count_skipped(reading->context, (uint32_t)(summary->threads[i].thread >> 32),
                               (uint32_t)summary->threads[i].thread, summary->threads[i].records);
    return true;
}

static bool has_wanted_site(struct archive *archive)
{
    const struct reading *reading = &archive->reading;
    for (size_t i = 0; reading->wants_site && i < archive->summary.site_count; i++) {
        const struct site *site = site_table_find(&archive->sites, archive->summary.sites[i]);
        if (!site || reading->wants_site(reading->context, site))
            return true;
    }
    return !reading->wants_site;
}

static bool has_wanted_thread(struct archive *archive)
{
    const struct reading *reading = &archive->reading;
    for (size_t i = 0; reading->wants_thread && i < archive->summary.thread_count; i++)
        if (reading->wants_thread(reading->context, (uint32_t)archive->summary.threads[i].thread))
            return true;
    return !reading->wants_thread;
}

/* A block without a summary is taken to be late once the one before it was well past the bound. */
static bool is_too_late(struct archive *archive, const struct block *block, bool has_summary)
{
    uint64_t until_ns = archive->reading.until_ns, before_ns = archive->reached_ns;
    archive->reached_ns = block->header.latest_ns;
    if (!until_ns || archive->gap.files)
        return false;
    if (has_summary)
        return archive->summary.from_ns > until_ns;
    return !block->header.summary && before_ns > until_ns && before_ns - until_ns > LATENESS_NS;
}

static bool is_unwanted(struct archive *archive)
{
    if (archive->reading.thread_tail)
        return skip_for_tails(archive);
    return !archive->reading.tail && !has_notices(archive) &&
           !(has_wanted_site(archive) && has_wanted_thread(archive));
}

bool archive_can_skip(struct archive *archive, const struct block *block)
{
    const struct reading *reading = &archive->reading;
    bool is_choosy = reading->wants_site || reading->wants_thread || reading->thread_tail;
    if (!is_choosy && (!reading->until_ns || block->header.latest_ns <= reading->until_ns))
        return false;
    bool has_summary = read_summary(&archive->file, block, &archive->summary);
    if (is_too_late(archive, block, has_summary))
        return true;
    bool is_small = archive->part_count == 1 && archive->file.size <= CHECKED_SIZE_MAX;
    return is_choosy && has_summary && (!is_small || block_is_sound(&archive->file, block)) &&
           is_unwanted(archive);
}
