/* Passes over the blocks whose summaries show that a reading has no use for them. */
#include <stdlib.h>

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

void archive_visit_summaries(struct archive *archive, struct file_position from,
                             summary_visitor *visit, void *context)
{
    struct block_file file = {0};
    struct block block;
    for (; from.part < archive->part_count;
         from.part++, from.offset = sizeof(struct archive_header)) {
        if (part_hold(&archive->parts[from.part], &file)) {
            block_file_measure(&file);
            for (; block_from(&file, from.offset, &block); from.offset = block_end(&block))
                if (block.header.kind == BLOCK_RECORDS &&
                    read_summary(&file, &block, &archive->summary))
                    visit(context, &block.header, &archive->summary);
        }
        part_release(&archive->parts[from.part]);
    }
    block_file_rest(&file);
}

/* The list is joined whenever it has doubled, so it grows with the threads and not the blocks. */
static void count_threads(void *context, const struct block_header *header,
                          const struct summary *one)
{
    struct thread_tails *tails = context;
    (void)header;
    for (size_t i = 0; i < one->thread_count; i++)
        summary_add_thread(&tails->left, one->threads[i].thread, one->threads[i].records);
    if (tails->left.thread_count > 2 * tails->joined) {
        summary_join_threads(&tails->left);
        tails->joined = tails->left.thread_count;
    }
}

static void find_tail_starts(void *context, const struct block_header *header,
                             const struct summary *summary)
{
    struct archive *archive = context;
    struct thread_tails *tails = &archive->tails;
    for (size_t i = 0; i < summary->thread_count; i++) {
        const struct thread_count *here = &summary->threads[i];
        struct thread_count *left = summary_find_thread(&tails->left, here->thread);
        if (!left)
            continue;
        uint64_t *start = &tails->starts[left - tails->left.threads];
        left->records -= here->records < left->records ? here->records : left->records;
        if (left->records < archive->reading.thread_tail && header->first_counter < *start)
            *start = header->first_counter;
    }
}

void archive_prepare_skipping(struct archive *archive)
{
    struct thread_tails *tails = &archive->tails;
    archive->has_read_records = false;
    archive->reached_ns = 0;
    if (!archive->reading.thread_tail)
        return;
    summary_clear(&tails->left);
    tails->joined = 0;
    const struct file_position beginning = {.offset = sizeof(struct archive_header)};
    archive_visit_summaries(archive, beginning, count_threads, tails);
    summary_join_threads(&tails->left);
    free(tails->starts);
    tails->starts = must_allocate(tails->left.thread_count + 1, sizeof *tails->starts);
    for (size_t i = 0; i < tails->left.thread_count; i++)
        tails->starts[i] = UINT64_MAX;
    archive_visit_summaries(archive, beginning, find_tail_starts, archive);
}

/* A gap is told with the block after it. */
static bool has_notices(const struct archive *archive)
{
    return archive->summary.has_notices || archive->gap.files;
}

/*
 * Blocks overlap in time, so a thread's last record may lie before others of its own in the file.
 */
static bool is_before_every_tail(const struct archive *archive, const struct block *block)
{
    const struct summary *summary = &archive->summary;
    const struct thread_tails *tails = &archive->tails;
    uint64_t first = block->header.first_counter;
    for (size_t i = 0; i < summary->thread_count; i++) {
        const struct thread_count *left =
            summary_find_thread(&tails->left, summary->threads[i].thread);
        uint64_t start = left ? tails->starts[left - tails->left.threads] : 0;
        if (start <= first || start - first <= summary->counter_span)
            return false;
    }
    return true;
}

/* The first block is always read, since it says when the records begin. */
static bool skip_for_tails(struct archive *archive, const struct block *block)
{
    const struct reading *reading = &archive->reading;
    const struct summary *summary = &archive->summary;
    if (!is_before_every_tail(archive, block) || has_notices(archive) ||
        !archive->has_read_records) {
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

static bool is_unwanted(struct archive *archive, const struct block *block)
{
    if (archive->reading.thread_tail)
        return skip_for_tails(archive, block);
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
           is_unwanted(archive, block);
}
