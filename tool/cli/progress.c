#include "tool/cli/progress.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "tool/base/stopwatch.h"
#include "tool/system/streams.h"

enum { FIRST_DRAW_MS = 500, REDRAW_MS = 100, BAR_WIDTH = 30 };

/* A terminal shows the output itself, and the far end of a pipe may well write to it. */
static bool leaves_terminal_alone(int output)
{
    struct stat file;
    return fstat(output, &file) == 0 && !S_ISFIFO(file.st_mode) && !isatty(output);
}

struct progress progress_begin(const struct merge *merge, int output, bool wanted)
{
    const char *terminal = getenv("TERM");
    bool drawn = wanted && isatty(STDERR_FILENO) && leaves_terminal_alone(output) &&
                 !(terminal && strcmp(terminal, "dumb") == 0);
    return (struct progress){.merge = drawn ? merge : NULL, .start_ms = monotonic_ms()};
}

void progress_end(struct progress *progress)
{
    if (progress->drawn_ms)
        fputs("\r\033[K", stderr);
    *progress = (struct progress){0};
}

/* A line that wraps could not be drawn over. */
static int usable_columns(void)
{
    int columns = streams_terminal_columns();
    return columns ? columns - 1 : 79;
}

void progress_draw(struct progress *progress)
{
    uint64_t now = monotonic_ms(), elapsed = now - progress->start_ms;
    if (elapsed < FIRST_DRAW_MS || now - progress->drawn_ms < REDRAW_MS)
        return;
    progress->drawn_ms = now;

    double done = merge_progress(progress->merge);
    done = done > 1 ? 1 : done > 0 ? done : 0;
    char bar[BAR_WIDTH + 1] = {0}, left[40] = "", line[160];
    for (int i = 0; i < BAR_WIDTH; i++)
        bar[i] = i < (int)(done * BAR_WIDTH) ? '#' : '.';
    if (done > 0.01)
        snprintf(left, sizeof left, ", %.0f s left", (double)elapsed / 1000 * (1 - done) / done);
    snprintf(line, sizeof line, "[%s] %3.0f%%  %.1f M records%s", bar, 100 * done,
             (double)progress->events / 1e6, left);
    fprintf(stderr, "\r%.*s\033[K", usable_columns(), line);
}
