#include "tool/archive/column.h"

/* Whole groups have a fixed length, which lets the compiler use vector instructions at -O2. */
static void add_plane(uint64_t *restrict numbers, const uint8_t *restrict plane, size_t count,
                      unsigned shift)
{
    enum { GROUP = 32 };
    for (; count >= GROUP; count -= GROUP, plane += GROUP, numbers += GROUP)
        for (size_t i = 0; i < GROUP; i++)
            numbers[i] += (uint64_t)plane[i] << shift;
    for (size_t i = 0; i < count; i++)
        numbers[i] += (uint64_t)plane[i] << shift;
}

static void add_outliers(struct byte_cursor *heads, uint64_t *numbers, size_t count)
{
    for (size_t row = 0, step; (step = take_at_most(heads, count - row)); row += step)
        numbers[row + step - 1] += take_signed(heads);
}

static bool take_planes(struct column_reader *reader, enum column_role role, uint64_t *numbers,
                        size_t count)
{
    struct byte_cursor *heads = &reader->sections[SECTION_HEADS];
    unsigned packing = (unsigned)take_at_most(heads, 2 * 64 + 1), bits = packing / 2;
    unsigned shift = bits ? (unsigned)take_at_most(heads, 64 - bits) : 0;
    uint64_t base = take_signed(heads);
#pragma GCC unroll 8
    for (size_t i = 0; i < count; i++)
        numbers[i] = base;
    for (unsigned plane = 0; 8 * plane < bits; plane++) {
        const uint8_t *bytes =
            take_bytes(&reader->sections[plane_section(role, plane, bits)], count);
        if (!bytes)
            return false;
        add_plane(numbers, bytes, count, shift + 8 * plane);
    }
    if (packing % 2)
        add_outliers(heads, numbers, count);
    return !heads->failed;
}

static bool look_up(uint64_t *numbers, size_t count, const uint64_t *table, size_t size)
{
    for (size_t i = 0; i < count; i++) {
        if (numbers[i] >= size)
            return false;
        numbers[i] = table[numbers[i]];
    }
    return true;
}

static bool take_table(struct column_reader *reader, enum column_role role, uint64_t *numbers,
                       size_t count)
{
    size_t size = take_at_most(&reader->sections[SECTION_HEADS], TABLE_MAX);
    return size <= count && take_planes(reader, COLUMN_CELLS, reader->table, size) &&
           take_planes(reader, role, numbers, count) &&
           look_up(numbers, count, reader->table, size);
}

static bool take_gaps(struct column_reader *reader, enum column_role role, uint64_t *numbers,
                      size_t count)
{
    if (!reader->gaps.count)
        gap_table_read(&reader->gaps, &reader->sections[SECTION_HEADS]);
    return take_planes(reader, role, numbers, count) &&
           look_up(numbers, count, reader->gaps.gaps, reader->gaps.count);
}

bool column_read(struct column_reader *reader, enum column_role role, uint64_t *numbers,
                 size_t count, uint8_t *back_reference)
{
    struct byte_cursor *heads = &reader->sections[SECTION_HEADS];
    const uint8_t *method = take_bytes(heads, 1);
    *back_reference = 0;
    if (method && *method == PLACES_OF_GAPS)
        return take_gaps(reader, role, numbers, count);
    unsigned predictor = method ? *method & (PACKING_TABLE - 1U) : 0;
    if (!method || predictor > PREDICT_BACK_REFERENCE + BACK_REFERENCE_MAX)
        return false;
    uint64_t above = predictor == PREDICT_ABOVE ? take_signed(heads) : 0;
    if (!(*method & PACKING_TABLE ? take_table(reader, role, numbers, count)
                                  : take_planes(reader, role, numbers, count)))
        return false;
    for (size_t i = 0; predictor == PREDICT_ABOVE && i < count; i++)
        numbers[i] = above += numbers[i];
    if (predictor > PREDICT_BACK_REFERENCE)
        *back_reference = (uint8_t)(predictor - PREDICT_BACK_REFERENCE);
    return true;
}
