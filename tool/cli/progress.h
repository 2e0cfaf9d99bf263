/* A bar on standard error for conversions that turn out to be long. */
#ifndef WAKE_TOOL_CLI_PROGRESS_H
#define WAKE_TOOL_CLI_PROGRESS_H

#include "tool/targets/merge.h"

struct progress {
    const struct merge *merge; /* NULL if no bar is to be drawn */
    uint64_t events, start_ms, drawn_ms;
};

/* A bar appears only if `wanted`, standard error is a terminal, and `output` is a file. */
struct progress progress_begin(const struct merge *merge, int output, bool wanted);
/* Wipes the bar. */
void progress_end(struct progress *progress);

void progress_draw(struct progress *progress);

/* Call it for each event. */
static inline void progress_step(struct progress *progress)
{
    if (++progress->events % 4096 == 0 && progress->merge)
        progress_draw(progress);
}

#endif
