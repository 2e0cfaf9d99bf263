#include "tool/sources/archive/reader.h"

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

bool archive_seek(struct block_file *file, const struct reading *reading, struct block *block)
{
    struct goal goal = {reading->since_ns, first_of_tail(file, reading->tail)};
    return (goal.since_ns || goal.first_record) && find_last_early(file, &goal, block);
}
