/* Chooses a column's predictor, from a few of its rows. */
#ifndef WAKE_TOOL_ARCHIVE_PREDICT_H
#define WAKE_TOOL_ARCHIVE_PREDICT_H

#include "tool/archive/column.h"

enum { PREDICTION_SAMPLES = 16 };

struct prediction {
    unsigned predictor;
    unsigned cost;     /* about the bits that PREDICTION_SAMPLES of its residuals need */
    int64_t low, high; /* of the residuals that were looked at */
};

struct prediction column_predict(const struct column *column);

/* What the predictor leaves of a row's number. For PREDICT_ABOVE the row is not the first. */
static inline uint64_t residual_at(const struct column *column, unsigned predictor, size_t row)
{
    const uint64_t *cell = column->cells + column->rows[row];
    if (predictor == PREDICT_NOTHING)
        return *cell;
    if (predictor == PREDICT_ABOVE)
        return *cell - column->cells[column->rows[row - 1]];
    return *cell - *(cell - (predictor - PREDICT_BACK_REFERENCE));
}

/*
 * What PREDICT_ABOVE takes to stand above the first row: it gives that the residual of the second.
 */
static inline uint64_t above_first(const struct column *column)
{
    return column->cells[column->rows[0]] - residual_at(column, PREDICT_ABOVE, 1);
}

static inline unsigned bit_length(uint64_t number)
{
    return number ? 64 - (unsigned)__builtin_clzll(number) : 0;
}

#endif
