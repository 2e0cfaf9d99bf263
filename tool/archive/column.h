/*
 * One column of numbers, made small and easy for zstd. What a predictor leaves of each number is
 * stored, less the lowest of them and less the low bits that all share, a byte plane at a time:
 * all first bytes, then all second bytes. So a constant or a steady counter takes no room at all.
 * Rare outliers are listed apart. A column with few different values stores those once, and their
 * places.
 */
#ifndef WAKE_TOOL_ARCHIVE_COLUMN_H
#define WAKE_TOOL_ARCHIVE_COLUMN_H

#include "tool/archive/gap_table.h"
#include "tool/archive/rows.h"
#include "tool/base/bytes.h"

enum {
    PREDICT_NOTHING,
    PREDICT_ABOVE, /* the number before it in its column */
    /* Plus n: the number n places before it in the block, such as an id that the last site had. */
    PREDICT_BACK_REFERENCE = PREDICT_ABOVE,
    /* No predictor: each number is a place in the block's table of gaps. */
    PLACES_OF_GAPS = PREDICT_BACK_REFERENCE + BACK_REFERENCE_MAX + 1,
};

enum column_role { COLUMN_ORDER, COLUMN_TICKS, COLUMN_CELLS };
enum { PACKING_TABLE = 0x80, TABLE_MAX = 4096 };

static inline enum column_role role_of_cell(uint32_t schema_id, size_t cell)
{
    return cell == 0 && schema_id >= WAKE_ID_FIRST_SITE ? COLUMN_TICKS : COLUMN_CELLS;
}

static inline enum section plane_section(enum column_role role, unsigned plane, unsigned bits)
{
    if (role == COLUMN_ORDER)
        return SECTION_ORDER;
    if (role == COLUMN_TICKS)
        return plane ? SECTION_TICKS_HIGH : SECTION_TICKS_LOW;
    unsigned used = bits - 8 * plane;
    return (enum section)(SECTION_PLANES + (used > 8 ? 3 : (used - 1) / 2));
}

/* Its numbers are cells[rows[0]], cells[rows[1]] and so on; there is at least one. */
struct column {
    const uint64_t *cells;
    const uint32_t *rows;
    size_t count;
    enum column_role role;
};

struct column_writer {
    struct wake_buffer sections[SECTION_COUNT];
    struct wake_buffer outliers;
    uint64_t *residuals;
    size_t capacity;
    bool hurried;
    uint64_t table[TABLE_MAX];
    uint16_t slots[4 * TABLE_MAX];
    struct gap_index gaps; /* of all columns of ticks in the block, or empty */
    bool gaps_are_stored;
};

void column_write(struct column_writer *writer, const struct column *column);
void column_write_order(struct column_writer *writer, const uint32_t *places, size_t count,
                        size_t schema_count, uint32_t commonest);
void column_writer_free(struct column_writer *writer);

struct column_reader {
    struct byte_cursor sections[SECTION_COUNT];
    uint64_t table[TABLE_MAX];
    struct gap_table gaps; /* to be emptied for each block */
};

/* False if it is malformed. A `*back_reference` other than 0 is for the caller to add. */
bool column_read(struct column_reader *reader, enum column_role role, uint64_t *numbers,
                 size_t count, uint8_t *back_reference);

#endif
