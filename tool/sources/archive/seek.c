#include "tool/sources/archive/reader.h"

enum { LOOK_AHEAD_BLOCKS = 16 };

/* A block is early if neither it nor any block before it holds what is wanted. */
struct goal {
    uint64_t since_ns, first_record;
};

static bool is_early(const struct block *block, const struct goal *goal)
{
    return block->header.latest_ns < goal->since_ns ||
           block->header.records_before + block->header.records < goal->first_record;
}

static bool find_last_early(struct block_file *file, const struct goal *goal, struct block *found)
{
    bool any = false;
    for (uint64_t low = sizeof(struct archive_header), high = file->size; low < high;) {
        uint64_t middle = low + (high - low) / 2;
        struct block block;
        if (block_find(file, middle, high, &block) && is_early(&block, goal)) {
            *found = block;
            any = true;
            low = block_end(&block);
        } else {
            high = middle;
        }
    }
    return any;
}

static uint64_t records_up_to(const struct block *block)
{
    return block->header.records_before + block->header.records;
}

/*
 * Blocks overlap in time, so the latest records are not quite the last ones in the file. The block
 * of records before those is read too.
 */
static uint64_t first_of_tail(struct block_file *file, uint64_t tail)
{
    struct block block;
    if (!tail || !block_find_last(file, &block) || records_up_to(&block) <= tail)
        return 0;
    struct goal goal = {.first_record = records_up_to(&block) - tail + 1};
    return find_last_early(file, &goal, &block) ? records_up_to(&block) : 0;
}

static bool pass_early_blocks(struct archive *archive, struct goal goal)
{
    struct block early;
    if (!(goal.since_ns || goal.first_record) || !find_last_early(&archive->file, &goal, &early))
        return false;
    archive->at.offset = block_end(&early);
    archive->at.records = records_up_to(&early);
    archive->at.last_kind = early.header.kind;
    return archive->at.records > current_part(archive)->records_before;
}

bool archive_seek(struct archive *archive, uint64_t tail)
{
    return pass_early_blocks(
        archive, (struct goal){archive->reading.since_ns, first_of_tail(&archive->file, tail)});
}

static uint64_t records_in(const struct part *part)
{
    return part->records_after > part->records_before ? part->records_after - part->records_before
                                                      : 0;
}

/* The part that holds the first of the last `*tail` records, which becomes its own share. */
static size_t part_of_tail(const struct archive *archive, uint64_t *tail)
{
    size_t index = *tail ? archive->part_count - 1 : 0;
    for (; index && records_in(&archive->parts[index]) < *tail; index--)
        *tail -= records_in(&archive->parts[index]);
    return index;
}

static void note_earliest(void *context, const struct block_header *header,
                          const struct summary *summary)
{
    uint64_t *earliest_ns = context;
    if (header->records && summary->from_ns && summary->from_ns < *earliest_ns)
        *earliest_ns = summary->from_ns;
}

/* Small blocks may overlap by many. This goes back to the first that reaches into those ahead. */
static void include_overlapping_blocks(struct archive *archive)
{
    const struct file_position tail = archive->at;
    struct goal goal = {.since_ns = UINT64_MAX};
    archive_visit_summaries(archive, tail, note_earliest, &goal.since_ns);
    if (goal.since_ns < archive->reading.since_ns)
        goal.since_ns = archive->reading.since_ns;
    size_t index = 0;
    while (index < tail.part && archive->parts[index].latest_ns < goal.since_ns)
        index++;
    archive_enter_part(archive, index);
    pass_early_blocks(archive, goal);
    if (index == tail.part && archive->at.offset > tail.offset)
        archive->at = tail;
}

/* The last part that is all too early is entered too: a gap after it may reach into the window. */
void archive_seek_start(struct archive *archive)
{
    uint64_t tail = archive->reading.tail;
    size_t index = part_of_tail(archive, &tail), by_time = 0;
    while (by_time + 1 < archive->part_count &&
           archive->parts[by_time].latest_ns < archive->reading.since_ns &&
           archive->parts[by_time + 1].latest_ns < archive->reading.since_ns)
        by_time++;
    archive_enter_part(archive, by_time > index ? by_time : index);
    if (!archive_seek(archive, by_time > index ? 0 : tail) && index > by_time) {
        /* The tail begins in the part's first block, which overlaps the last of the part before. */
        archive_enter_part(archive, index - 1);
        archive_seek(archive, 1);
    }
    if (archive->reading.tail)
        include_overlapping_blocks(archive);
}

uint64_t next_block_counter(struct block_file *file, uint64_t offset, uint64_t otherwise)
{
    struct block block;
    for (int i = 0; block_from(file, offset, &block); i++, offset = block_end(&block)) {
        if (block.header.kind == BLOCK_RECORDS)
            return block.header.first_counter;
        if (block.header.kind == BLOCK_END || block.header.kind == BLOCK_RESUMED ||
            i == LOOK_AHEAD_BLOCKS)
            return UINT64_MAX;
    }
    return otherwise;
}
