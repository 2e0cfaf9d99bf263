#include <stdlib.h>

#include "format/hash.h"
#include "target/archive/column.h"

enum {
    SAMPLES = 16,
    WORTH_AN_ECHO = 3 * SAMPLES, /* bits in all samples */
    WORTH_A_TABLE = 7 * SAMPLES,
    ROWS_FOR_A_TABLE = 32,
};

struct prediction {
    unsigned predictor;
    unsigned cost; /* about the bits that SAMPLES of its residuals need */
};

/* What all residuals of a column have in common. */
struct spread {
    int64_t low, high;
    uint64_t differing; /* bits */
};

static unsigned bit_length(uint64_t number)
{
    return number ? 64 - (unsigned)__builtin_clzll(number) : 0;
}

static uint64_t residual_at(const struct column *column, unsigned predictor, size_t row)
{
    const uint64_t *cell = column->cells + column->rows[row];
    if (predictor == PREDICT_NOTHING)
        return *cell;
    if (predictor == PREDICT_ABOVE)
        return *cell - column->cells[column->rows[row - 1]];
    return *cell - *(cell - (predictor - PREDICT_ECHO));
}

/* The stride is odd, so that it does not fall in step with a program's own cycles. */
static struct prediction appraise(const struct column *column, unsigned predictor)
{
    size_t stride = column->count > 2 * SAMPLES + 2 ? ((column->count - 2) / SAMPLES - 1) | 1 : 1;
    uint64_t before = residual_at(column, predictor, 1);
    unsigned cost = 0, samples = 0;
    for (size_t row = 1 + stride; row < column->count && samples < SAMPLES; row += stride) {
        uint64_t residual = residual_at(column, predictor, row), gap = residual - before;
        cost += bit_length((int64_t)gap < 0 ? -gap : gap);
        before = residual;
        samples++;
    }
    return (struct prediction){predictor, samples ? cost * SAMPLES / samples : 0};
}

/* A predictor hides repeats from zstd, so it has to earn more than a bit for each number. */
static void consider(struct prediction *best, const struct column *column, unsigned predictor)
{
    struct prediction other = appraise(column, predictor);
    if (other.cost + SAMPLES < best->cost)
        *best = other;
}

static void consider_echo(struct prediction *best, const struct column *column, size_t row)
{
    const uint64_t *cell = column->cells + column->rows[row];
    for (unsigned back = 1; back <= ECHO_MAX && best->cost > WORTH_AN_ECHO; back++) {
        if (*(cell - back) == *cell) {
            consider(best, column, PREDICT_ECHO + back);
            return;
        }
    }
}

static struct prediction predict(const struct column *column)
{
    if (column->count < 4 || column->role == COLUMN_TICKS)
        return (struct prediction){PREDICT_NOTHING, 0};
    struct prediction best = appraise(column, PREDICT_NOTHING);
    if (best.cost > SAMPLES)
        consider(&best, column, PREDICT_ABOVE);
    consider_echo(&best, column, column->count / 2);
    consider_echo(&best, column, column->count - 1);
    return best;
}

/* Returns the bits in which they differ. The first row of PREDICT_ABOVE copies the second. */
static uint64_t find_residuals(uint64_t *restrict residuals, struct column column,
                               unsigned predictor)
{
    const uint64_t first = residual_at(&column, predictor, predictor == PREDICT_ABOVE);
    uint64_t differing = 0;
    if (predictor == PREDICT_NOTHING) {
#pragma GCC unroll 4
        for (size_t row = 0; row < column.count; row++)
            differing |= (residuals[row] = column.cells[column.rows[row]]) ^ first;
    } else if (predictor == PREDICT_ABOVE) {
        uint64_t above = column.cells[column.rows[0]] - first;
#pragma GCC unroll 4
        for (size_t row = 0; row < column.count; row++) {
            uint64_t cell = column.cells[column.rows[row]];
            differing |= (residuals[row] = cell - above) ^ first;
            above = cell;
        }
    } else {
        for (size_t row = 0; row < column.count; row++)
            differing |= (residuals[row] = residual_at(&column, predictor, row)) ^ first;
    }
    return differing;
}

static struct spread measure_spread(const uint64_t *numbers, size_t count)
{
    struct spread spread = {(int64_t)numbers[0], (int64_t)numbers[0], 0};
    for (size_t i = 1; i < count; i++) {
        spread.low = (int64_t)numbers[i] < spread.low ? (int64_t)numbers[i] : spread.low;
        spread.high = (int64_t)numbers[i] > spread.high ? (int64_t)numbers[i] : spread.high;
        spread.differing |= numbers[i] ^ numbers[0];
    }
    return spread;
}

/* Numbers that share their upper half need no second pass: the bits that differ bound them. */
static struct spread spread_of(const uint64_t *numbers, size_t count, uint64_t differing)
{
    if (differing >> 32)
        return measure_spread(numbers, count);
    uint64_t varying =
        differing ? (UINT64_C(1) << bit_length(differing)) - (differing & -differing) : 0;
    return (struct spread){(int64_t)(numbers[0] & ~varying), (int64_t)(numbers[0] | varying),
                           differing};
}

static unsigned shift_of(const struct spread *spread)
{
    return spread->differing ? (unsigned)__builtin_ctzll(spread->differing) : 0;
}

static unsigned bits_of(const struct spread *spread)
{
    return bit_length(((uint64_t)spread->high - (uint64_t)spread->low) >> shift_of(spread));
}

/* Whole groups have a fixed length, which lets the compiler use vector instructions at -O2. */
static void cut_plane(uint8_t *restrict plane, const uint64_t *restrict numbers, size_t count,
                      uint64_t base, unsigned shift)
{
    enum { GROUP = 32 };
    for (; count >= GROUP; count -= GROUP, plane += GROUP, numbers += GROUP)
        for (size_t i = 0; i < GROUP; i++)
            plane[i] = (uint8_t)((numbers[i] - base) >> shift);
    for (size_t i = 0; i < count; i++)
        plane[i] = (uint8_t)((numbers[i] - base) >> shift);
}

static void put_planes(struct column_writer *writer, enum column_role role, const uint64_t *numbers,
                       size_t count, struct spread spread)
{
    struct wake_buffer *heads = &writer->sections[SECTION_HEADS];
    unsigned bits = bits_of(&spread), shift = shift_of(&spread);
    put_number(heads, bits);
    if (bits)
        put_number(heads, shift);
    put_signed(heads, (uint64_t)spread.low);
    for (unsigned plane = 0; 8 * plane < bits; plane++)
        cut_plane(put_space(&writer->sections[plane_section(role, plane, bits)], count), numbers,
                  count, (uint64_t)spread.low, shift + 8 * plane);
}

/* Replaces residuals by their places in the table and returns its size; or 0, with none changed. */
static size_t tabulate(struct column_writer *writer, size_t count, unsigned bits)
{
    size_t saves_a_plane = bits > 16 ? TABLE_MAX : 256;
    size_t limit = count / 3 < saves_a_plane ? count / 3 : saves_a_plane, size = 0;
    size_t mask = ((size_t)2 << bit_length(limit)) - 1;
    memset(writer->slots, 0, (mask + 1) * sizeof *writer->slots);
    for (size_t row = 0; row < count; row++) {
        uint64_t residual = writer->residuals[row];
        size_t slot = (size_t)(wake_hash_word(0, residual) >> 48) & mask;
        while (writer->slots[slot] && writer->table[writer->slots[slot] - 1] != residual)
            slot = (slot + 1) & mask;
        if (!writer->slots[slot] && size == limit) {
            while (row--)
                writer->residuals[row] = writer->table[writer->residuals[row]];
            return 0;
        }
        if (!writer->slots[slot]) {
            writer->table[size++] = residual;
            writer->slots[slot] = (uint16_t)size;
        }
        writer->residuals[row] = writer->slots[slot] - 1U;
    }
    return size;
}

static void put_table(struct column_writer *writer, size_t size, size_t count)
{
    put_number(&writer->sections[SECTION_HEADS], size);
    put_planes(writer, COLUMN_CELLS, writer->table, size, measure_spread(writer->table, size));
    put_planes(writer, COLUMN_CELLS, writer->residuals, count,
               (struct spread){.high = (int64_t)size - 1, .differing = 1});
}

static void make_room(struct column_writer *writer, size_t count)
{
    writer->residuals =
        must_grow(writer->residuals, &writer->capacity, count, sizeof *writer->residuals);
}

void column_write(struct column_writer *writer, const struct column *column)
{
    struct wake_buffer *heads = &writer->sections[SECTION_HEADS];
    struct prediction prediction = predict(column);
    make_room(writer, column->count);
    uint64_t differing = find_residuals(writer->residuals, *column, prediction.predictor);
    struct spread spread = spread_of(writer->residuals, column->count, differing);
    uint64_t above_first = column->cells[column->rows[0]] - writer->residuals[0];
    bool wide = column->count >= ROWS_FOR_A_TABLE && prediction.cost > WORTH_A_TABLE &&
                bits_of(&spread) > 8;
    size_t table_size = wide ? tabulate(writer, column->count, bits_of(&spread)) : 0;

    *put_space(heads, 1) = (uint8_t)(prediction.predictor | (table_size ? PACKING_TABLE : 0));
    if (prediction.predictor == PREDICT_ABOVE)
        put_signed(heads, above_first);
    if (table_size)
        put_table(writer, table_size, column->count);
    else
        put_planes(writer, column->role, writer->residuals, column->count, spread);
}

void column_write_order(struct column_writer *writer, const uint32_t *numbers, size_t count)
{
    make_room(writer, count);
    uint32_t all_bits = 0;
    for (size_t i = 0; i < count; i++) {
        writer->residuals[i] = numbers[i];
        all_bits |= numbers[i];
    }
    *put_space(&writer->sections[SECTION_HEADS], 1) = PREDICT_NOTHING;
    put_planes(writer, COLUMN_ORDER, writer->residuals, count,
               (struct spread){.high = all_bits, .differing = 1});
}

void column_writer_free(struct column_writer *writer)
{
    for (size_t i = 0; i < SECTION_COUNT; i++)
        wake_buffer_free(&writer->sections[i]);
    free(writer->residuals);
}
