#include "tool/archive/gap_table.h"

#include <stdlib.h>

#include "lib/base/hash.h"

/* The gap's own slot, or the free one that it would take. */
static inline uint16_t *slot_of(struct gap_index *index, uint64_t gap)
{
    size_t slot = (size_t)(wake_hash_word(0, gap) >> (63 - GAP_BITS));
    while (index->slots[slot] && index->table.gaps[index->slots[slot] - 1] != gap)
        slot = (slot + 1) % ((size_t)2 * GAPS_MAX);
    return &index->slots[slot];
}

void gap_index_clear(struct gap_index *index)
{
    if (index->table.count)
        memset(index->slots, 0, sizeof index->slots);
    index->table.count = 0;
}

bool gap_index_add(struct gap_index *index, uint64_t gap)
{
    uint16_t *slot = slot_of(index, gap);
    if (!*slot && index->table.count < GAPS_MAX) {
        index->table.gaps[index->table.count++] = gap;
        *slot = (uint16_t)index->table.count;
    }
    return *slot;
}

static int compare_gaps(const void *left, const void *right)
{
    uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

void gap_index_sort(struct gap_index *index)
{
    size_t count = index->table.count;
    qsort(index->table.gaps, count, sizeof *index->table.gaps, compare_gaps);
    gap_index_clear(index);
    for (size_t i = 0; i < count; i++)
        gap_index_add(index, index->table.gaps[i]);
}

size_t gap_index_place(struct gap_index *index, uint64_t gap)
{
    return *slot_of(index, gap) - 1U;
}

void gap_table_write(const struct gap_table *table, struct wake_buffer *out)
{
    put_number(out, table->count);
    for (size_t i = 0; i < table->count; i++)
        put_number(out, table->gaps[i] - (i ? table->gaps[i - 1] : 0));
}

void gap_table_read(struct gap_table *table, struct byte_cursor *in)
{
    table->count = take_at_most(in, GAPS_MAX);
    for (size_t i = 0; i < table->count; i++)
        table->gaps[i] = (i ? table->gaps[i - 1] : 0) + take_number(in);
}
