/* Finding the word that a mistyped one was meant to be. */
#ifndef WAKE_TOOL_BASE_SPELLING_H
#define WAKE_TOOL_BASE_SPELLING_H

#include <stddef.h>

/* Start with `typed` alone, then offer each candidate. */
struct spelling {
    const char *typed;
    const char *closest; /* NULL while no candidate is close enough to suggest */
    size_t distance;
};

void spelling_offer(struct spelling *spelling, const char *candidate);

#endif
