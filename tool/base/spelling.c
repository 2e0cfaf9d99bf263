#include "tool/base/spelling.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

enum { WORD_MAX = 32 };

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* Counts insertions, deletions, substitutions and swaps of neighbours. */
static size_t count_edits(const char *a, const char *b)
{
    size_t rows = strlen(a), columns = strlen(b);
    if (rows > WORD_MAX || columns > WORD_MAX)
        return SIZE_MAX;

    size_t edits[WORD_MAX + 1][WORD_MAX + 1] = {{0}};
    for (size_t i = 0; i <= WORD_MAX; i++)
        edits[i][0] = edits[0][i] = i;
    for (size_t i = 1; i <= rows; i++) {
        for (size_t j = 1; j <= columns; j++) {
            size_t best = least(edits[i - 1][j], edits[i][j - 1]) + 1;
            best = least(best, edits[i - 1][j - 1] + (a[i - 1] != b[j - 1]));
            bool swapped = i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1];
            edits[i][j] = swapped ? least(best, edits[i - 2][j - 2] + 1) : best;
        }
    }
    return edits[rows][columns];
}

void spelling_offer(struct spelling *spelling, const char *candidate)
{
    size_t length = strlen(spelling->typed);
    bool begins_it = length > 0 && strncmp(candidate, spelling->typed, length) == 0;
    size_t distance = begins_it ? 0 : count_edits(spelling->typed, candidate);
    if (distance > (length + 1) / 3 || (spelling->closest && distance >= spelling->distance))
        return;
    spelling->closest = candidate;
    spelling->distance = distance;
}
