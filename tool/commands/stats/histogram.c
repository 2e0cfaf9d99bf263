#include "tool/commands/stats/histogram.h"

#include <stdlib.h>

#include "tool/base/allocate.h"

enum { STEPS = 1 << HISTOGRAM_STEP_BITS };

/* Rows 0 and 1 have steps of 1, and each later row steps twice as wide as the one before. */
static unsigned shift_of(unsigned row)
{
    return row ? row - 1 : 0;
}

void histogram_add(struct histogram *histogram, uint64_t value)
{
    unsigned row = value < STEPS ? 0 : 64 - HISTOGRAM_STEP_BITS - (unsigned)__builtin_clzll(value);
    if (!histogram->rows[row])
        histogram->rows[row] = must_allocate(STEPS, sizeof(uint64_t));
    histogram->rows[row][(value >> shift_of(row)) % STEPS]++;
    if (!histogram->count++ || value < histogram->least)
        histogram->least = value;
    if (value > histogram->most)
        histogram->most = value;
    if (__builtin_add_overflow(histogram->total, value, &histogram->total))
        histogram->total = UINT64_MAX;
}

static uint64_t middle_of(const struct histogram *histogram, unsigned row, uint64_t step)
{
    unsigned shift = shift_of(row);
    uint64_t middle = ((row ? STEPS + step : step) << shift) + (UINT64_C(1) << shift) / 2;
    if (middle < histogram->least)
        return histogram->least;
    return middle < histogram->most ? middle : histogram->most;
}

uint64_t histogram_percentile(const struct histogram *histogram, unsigned percent)
{
    uint64_t rank = (histogram->count * percent + 99) / 100, passed = 0;
    for (unsigned row = 0; row < HISTOGRAM_ROWS && rank < histogram->count; row++) {
        for (unsigned step = 0; histogram->rows[row] && step < STEPS; step++) {
            passed += histogram->rows[row][step];
            if (passed >= rank)
                return middle_of(histogram, row, step);
        }
    }
    return histogram->most;
}

void histogram_free(struct histogram *histogram)
{
    for (unsigned row = 0; row < HISTOGRAM_ROWS; row++)
        free(histogram->rows[row]);
}
