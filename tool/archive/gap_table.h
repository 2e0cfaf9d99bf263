/*
 * The different gaps between the records of one block, in rising order. Many counters advance in
 * steps, such as 24.5 ticks, so a gap's place in this table takes fewer bits than the gap. All
 * sites share the table, since most of its entries would recur in each one's own.
 */
#ifndef WAKE_TOOL_ARCHIVE_GAP_TABLE_H
#define WAKE_TOOL_ARCHIVE_GAP_TABLE_H

#include "tool/base/bytes.h"

enum { GAP_BITS = 14, GAPS_MAX = 1 << GAP_BITS };

struct gap_table {
    size_t count;
    uint64_t gaps[GAPS_MAX];
};

/* A table that is being made: add every gap, then sort it, and then ask for places. */
struct gap_index {
    struct gap_table table;
    uint16_t slots[2 * GAPS_MAX]; /* by hash: 1 + a place, or 0 */
};

void gap_index_clear(struct gap_index *index);
/* False if the gap is new and the table is full. */
bool gap_index_add(struct gap_index *index, uint64_t gap);
void gap_index_sort(struct gap_index *index);
size_t gap_index_place(struct gap_index *index, uint64_t gap);

void gap_table_write(const struct gap_table *table, struct wake_buffer *out);
/* Marks `in` as failed if it is malformed. */
void gap_table_read(struct gap_table *table, struct byte_cursor *in);

#endif
