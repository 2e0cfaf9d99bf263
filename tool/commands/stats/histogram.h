/* Percentiles of any number of values, in at most 58 KiB, to within 0.4%. */
#ifndef WAKE_TOOL_COMMANDS_STATS_HISTOGRAM_H
#define WAKE_TOOL_COMMANDS_STATS_HISTOGRAM_H

#include <stdint.h>

enum { HISTOGRAM_STEP_BITS = 7, HISTOGRAM_ROWS = 64 - HISTOGRAM_STEP_BITS + 1 };

/* All zero is an empty one. Each power of two has a row of equal steps, made at its first use. */
struct histogram {
    uint64_t count, total, least, most;
    uint64_t *rows[HISTOGRAM_ROWS];
};

void histogram_add(struct histogram *histogram, uint64_t value);
/* The least value that `percent` of them do not exceed. It must not be empty. */
uint64_t histogram_percentile(const struct histogram *histogram, unsigned percent);
void histogram_free(struct histogram *histogram);

#endif
