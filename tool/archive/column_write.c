#include <stdlib.h>

#include "lib/base/hash.h"
#include "tool/archive/predict.h"

enum {
    WORTH_A_TABLE = 7 * PREDICTION_SAMPLES, /* bits in all samples */
    ROWS_FOR_A_TABLE = 32,
    ROWS_FOR_A_VALUE = 3, /* of a table */
    ROWS_FOR_A_WINDOW = 128,
    ROWS_FOR_AN_OUTLIER = 24,
    /* Groups of a fixed length let the compiler use vector instructions at -O2. */
    GROUP = 32,
};

/* What all residuals of a column have in common. */
struct spread {
    int64_t low, high;
    uint64_t differing; /* bits */
};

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
        uint64_t above = above_first(&column);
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

static void cut_plane(uint8_t *restrict plane, const uint64_t *restrict numbers, size_t count,
                      uint64_t base, unsigned shift)
{
    for (; count >= GROUP; count -= GROUP, plane += GROUP, numbers += GROUP)
        for (size_t i = 0; i < GROUP; i++)
            plane[i] = (uint8_t)((numbers[i] - base) >> shift);
    for (size_t i = 0; i < count; i++)
        plane[i] = (uint8_t)((numbers[i] - base) >> shift);
}

static void put_packing(struct column_writer *writer, unsigned bits, unsigned shift, uint64_t base,
                        bool has_outliers)
{
    struct wake_buffer *heads = &writer->sections[SECTION_HEADS];
    put_number(heads, 2 * bits + has_outliers);
    if (bits)
        put_number(heads, shift);
    put_signed(heads, base);
}

static void put_planes(struct column_writer *writer, enum column_role role, const uint64_t *numbers,
                       size_t count, struct spread spread)
{
    unsigned bits = bits_of(&spread), shift = shift_of(&spread);
    put_packing(writer, bits, shift, (uint64_t)spread.low, false);
    for (unsigned plane = 0; 8 * plane < bits; plane++)
        cut_plane(put_space(&writer->sections[plane_section(role, plane, bits)], count), numbers,
                  count, (uint64_t)spread.low, shift + 8 * plane);
}

/* Replaces residuals by their places in the table and returns its size; or 0, with none changed. */
static size_t tabulate(struct column_writer *writer, size_t count, size_t limit)
{
    size_t size = 0;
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

/* The most values that a table may have and still pay, or 0. */
static size_t table_limit(const struct column *column, const struct prediction *prediction,
                          unsigned bits)
{
    if (column->role == COLUMN_TICKS || column->count < ROWS_FOR_A_TABLE || bits <= 8 ||
        prediction->cost <= WORTH_A_TABLE)
        return 0;
    size_t limit = column->count / ROWS_FOR_A_VALUE;
    size_t saves_a_plane = bits > 16 ? TABLE_MAX : 256;
    return limit < saves_a_plane ? limit : saves_a_plane;
}

static void put_table(struct column_writer *writer, enum column_role role, size_t size,
                      size_t count)
{
    put_number(&writer->sections[SECTION_HEADS], size);
    put_planes(writer, COLUMN_CELLS, writer->table, size, measure_spread(writer->table, size));
    put_planes(writer, role, writer->residuals, count,
               (struct spread){.high = (int64_t)size - 1, .differing = 1});
}

static void put_method(struct column_writer *writer, const struct column *column,
                       unsigned predictor, unsigned packing)
{
    struct wake_buffer *heads = &writer->sections[SECTION_HEADS];
    *put_space(heads, 1) = (uint8_t)(predictor | packing);
    if (predictor == PREDICT_ABOVE)
        put_signed(heads, above_first(column));
}

static void write_any(struct column_writer *writer, const struct column *column,
                      const struct prediction *prediction)
{
    uint64_t differing = find_residuals(writer->residuals, *column, prediction->predictor);
    struct spread spread = spread_of(writer->residuals, column->count, differing);
    size_t limit = table_limit(column, prediction, bits_of(&spread));
    size_t table_size = limit ? tabulate(writer, column->count, limit) : 0;
    put_method(writer, column, prediction->predictor, table_size ? PACKING_TABLE : 0);
    if (table_size)
        put_table(writer, column->role, table_size, column->count);
    else
        put_planes(writer, column->role, writer->residuals, column->count, spread);
}

/* The table goes with the first column that needs it. */
static void write_places_of_gaps(struct column_writer *writer, const struct column *column)
{
    put_method(writer, column, PLACES_OF_GAPS, 0);
    if (!writer->gaps_are_stored)
        gap_table_write(&writer->gaps.table, &writer->sections[SECTION_HEADS]);
    writer->gaps_are_stored = true;
    for (size_t row = 0; row < column->count; row++)
        writer->residuals[row] = gap_index_place(&writer->gaps, column->cells[column->rows[row]]);
    put_planes(writer, COLUMN_TICKS, writer->residuals, column->count,
               measure_spread(writer->residuals, column->count));
}

/* Residuals from `base` to `base + span`, which take a byte each or none; others are outliers. */
struct value_window {
    uint64_t base, span;
    struct wake_buffer *outliers;
    size_t outliers_left, last_outlier;
};

static bool add_outlier(struct value_window *window, size_t row, uint64_t offset)
{
    put_number(window->outliers, row + 1 - window->last_outlier);
    put_signed(window->outliers, offset);
    window->last_outlier = row + 1;
    return window->outliers_left-- != 0;
}

static void put_outliers(struct column_writer *writer)
{
    put_number(&writer->outliers, 0);
    put_bytes(&writer->sections[SECTION_HEADS], writer->outliers.data, writer->outliers.length);
}

/* Inlined once for each kind of predictor. Returns the first outlier's row, or else the count. */
__attribute__((always_inline)) static inline size_t
fill_to_outlier(uint8_t *restrict plane, struct column column, unsigned predictor, size_t row,
                const struct value_window *window)
{
    const uint64_t base = window->base, span = window->span;
    uint64_t above = 0;
    if (predictor == PREDICT_ABOVE)
        above = row ? column.cells[column.rows[row - 1]] : above_first(&column);
#pragma GCC unroll 4
    for (; row < column.count; row++) {
        uint64_t cell = column.cells[column.rows[row]];
        uint64_t offset =
            (predictor == PREDICT_ABOVE ? cell - above : residual_at(&column, predictor, row)) -
            base;
        if (offset > span)
            break;
        plane[row] = (uint8_t)offset;
        above = cell;
    }
    return row;
}

/* Not inlined, so that its loops have the registers to themselves. */
__attribute__((noinline)) static size_t fill_plane(uint8_t *plane, const struct column *column,
                                                   unsigned predictor, size_t row,
                                                   const struct value_window *window)
{
    if (predictor == PREDICT_NOTHING)
        return fill_to_outlier(plane, *column, PREDICT_NOTHING, row, window);
    if (predictor == PREDICT_ABOVE)
        return fill_to_outlier(plane, *column, PREDICT_ABOVE, row, window);
    return fill_to_outlier(plane, *column, predictor, row, window);
}

/* False if there are too many outliers. */
static bool fill_window(uint8_t *plane, const struct column *column, unsigned predictor,
                        struct value_window *window)
{
    for (size_t row = 0; (row = fill_plane(plane, column, predictor, row, window)) < column->count;
         row++) {
        plane[row] = 0;
        if (!add_outlier(
                window, row,
                residual_at(column, predictor, predictor == PREDICT_ABOVE && !row ? 1 : row) -
                    window->base))
            return false;
    }
    return true;
}

/* Reaches as far to both sides of the samples as a byte allows, but has 0 as its base if it can. */
static struct value_window window_around(const struct prediction *prediction)
{
    uint64_t low = (uint64_t)prediction->low, range = (uint64_t)prediction->high - low;
    if (!range)
        return (struct value_window){.base = low};
    bool fits = prediction->low >= 0 && prediction->high <= UINT8_MAX;
    return (struct value_window){.base = fits ? 0 : low - (UINT8_MAX - range) / 2,
                                 .span = UINT8_MAX};
}

static unsigned bits_in(const uint8_t *plane, size_t count)
{
    uint8_t all = 0;
    for (; count >= GROUP; count -= GROUP, plane += GROUP)
        for (size_t i = 0; i < GROUP; i++)
            all |= plane[i];
    for (size_t i = 0; i < count; i++)
        all |= plane[i];
    return bit_length(all);
}

/* The quick way, in one pass, for what is nearly constant or nearly always fits a byte. */
static bool write_narrow(struct column_writer *writer, const struct column *column,
                         const struct prediction *prediction)
{
    if (column->count < ROWS_FOR_A_WINDOW ||
        (uint64_t)prediction->high - (uint64_t)prediction->low > UINT8_MAX)
        return false;
    uint8_t *plane = (uint8_t *)writer->residuals;
    unsigned predictor = prediction->predictor;
    struct value_window window = window_around(prediction);
    window.outliers = &writer->outliers;
    window.outliers->length = 0;
    window.outliers_left = column->count / ROWS_FOR_AN_OUTLIER;
    if (!fill_window(plane, column, predictor, &window))
        return false;

    unsigned bits = window.span ? bits_in(plane, column->count) : 0;
    put_method(writer, column, predictor, 0);
    put_packing(writer, bits, 0, window.base, window.last_outlier != 0);
    if (bits)
        put_bytes(&writer->sections[plane_section(column->role, 0, bits)], plane, column->count);
    if (window.last_outlier)
        put_outliers(writer);
    return true;
}

void column_write(struct column_writer *writer, const struct column *column)
{
    struct prediction prediction = column_predict(column);
    /* In a flood, a long gap among the samples is most likely an outlier. */
    if (writer->hurried && column->role == COLUMN_TICKS && prediction.low >= 0 &&
        prediction.low <= INT8_MAX)
        prediction.high = UINT8_MAX;
    writer->residuals =
        must_grow(writer->residuals, &writer->capacity, column->count, sizeof *writer->residuals);
    if (write_narrow(writer, column, &prediction))
        return;
    if (column->role == COLUMN_TICKS && writer->gaps.table.count)
        write_places_of_gaps(writer, column);
    else
        write_any(writer, column, &prediction);
}

static void cut_order_plane(uint8_t *restrict plane, const uint32_t *restrict places, size_t count,
                            unsigned shift)
{
    for (; count >= GROUP; count -= GROUP, plane += GROUP, places += GROUP)
        for (size_t i = 0; i < GROUP; i++)
            plane[i] = (uint8_t)(places[i] >> shift);
    for (size_t i = 0; i < count; i++)
        plane[i] = (uint8_t)(places[i] >> shift);
}

/* For a block that one site nearly fills: the rows of others are outliers. */
static bool write_steady_order(struct column_writer *writer, const uint32_t *places, size_t count,
                               uint32_t usual)
{
    struct value_window window = {.outliers = &writer->outliers,
                                  .outliers_left = count / ROWS_FOR_AN_OUTLIER};
    writer->outliers.length = 0;
#pragma GCC unroll 8
    for (size_t row = 0; row < count; row++)
        if (places[row] != usual && !add_outlier(&window, row, (uint64_t)places[row] - usual))
            return false;
    put_packing(writer, 0, 0, usual, true);
    put_outliers(writer);
    return true;
}

void column_write_order(struct column_writer *writer, const uint32_t *places, size_t count,
                        size_t schema_count, uint32_t commonest)
{
    unsigned bits = bit_length(schema_count - 1);
    put_method(writer, NULL, PREDICT_NOTHING, 0);
    if (write_steady_order(writer, places, count, commonest))
        return;
    put_packing(writer, bits, 0, 0, false);
    for (unsigned shift = 0; shift < bits; shift += 8)
        cut_order_plane(put_space(&writer->sections[SECTION_ORDER], count), places, count, shift);
}

void column_writer_free(struct column_writer *writer)
{
    for (size_t i = 0; i < SECTION_COUNT; i++)
        wake_buffer_free(&writer->sections[i]);
    wake_buffer_free(&writer->outliers);
    free(writer->residuals);
}
