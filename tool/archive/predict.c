#include "tool/archive/predict.h"

enum { SAMPLES = PREDICTION_SAMPLES, ROWS_TO_PREDICT = 4, WORTH_A_BACK_REFERENCE = 3 * SAMPLES };

/* The stride is odd, so that it does not fall in step with a program's own cycles. */
static struct prediction appraise(const struct column *column, unsigned predictor)
{
    size_t stride = column->count > 2 * SAMPLES + 2 ? ((column->count - 2) / SAMPLES - 1) | 1 : 1;
    struct prediction found = {predictor, 0, INT64_MAX, INT64_MIN};
    uint64_t before = residual_at(column, predictor, 1);
    unsigned samples = 0;
    for (size_t row = 1 + stride; row < column->count && samples < SAMPLES; row += stride) {
        uint64_t residual = residual_at(column, predictor, row), gap = residual - before;
        found.cost += bit_length((int64_t)gap < 0 ? -gap : gap);
        found.low = (int64_t)residual < found.low ? (int64_t)residual : found.low;
        found.high = (int64_t)residual > found.high ? (int64_t)residual : found.high;
        before = residual;
        samples++;
    }
    found.cost = samples ? found.cost * SAMPLES / samples : 0;
    return found;
}

/* A predictor hides repeats from zstd, so it has to earn more than a bit for each number. */
static void consider(struct prediction *best, const struct column *column, unsigned predictor)
{
    struct prediction other = appraise(column, predictor);
    if (other.cost + SAMPLES < best->cost)
        *best = other;
}

static void consider_back_reference(struct prediction *best, const struct column *column,
                                    size_t row)
{
    const uint64_t *cell = column->cells + column->rows[row];
    for (unsigned back = 1; back <= BACK_REFERENCE_MAX && best->cost > WORTH_A_BACK_REFERENCE;
         back++) {
        if (*(cell - back) == *cell) {
            consider(best, column, PREDICT_BACK_REFERENCE + back);
            return;
        }
    }
}

struct prediction column_predict(const struct column *column)
{
    if (column->count < ROWS_TO_PREDICT)
        return (struct prediction){PREDICT_NOTHING, 0, INT64_MIN, INT64_MAX};
    struct prediction best = appraise(column, PREDICT_NOTHING);
    if (column->role == COLUMN_TICKS || best.cost <= SAMPLES)
        return best;
    consider(&best, column, PREDICT_ABOVE);
    consider_back_reference(&best, column, column->count / 2);
    consider_back_reference(&best, column, column->count - 1);
    return best;
}
