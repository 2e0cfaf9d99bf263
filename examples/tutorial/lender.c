/* Reads request numbers, and lends each request one of three buffers. docs/tutorial.md finds its
 * bug. */
#include <stdio.h>
#include <stdlib.h>
#include <wakelog.h>

enum outcome { DONE, TIMED_OUT };
WAKE_ENUM(outcome, DONE, TIMED_OUT);

static int free_buffers = 3;

static enum outcome ask_disk(long request)
{
    enum outcome outcome = request % 7 ? DONE : TIMED_OUT;
    WAKE_TRACE("disk says %s", WAKE_NAME(outcome, outcome));
    return outcome;
}

static void serve(long request)
{
    WAKE_TAG("request", request);
    if (free_buffers == 0) {
        WAKE_ERROR("out of buffers");
        return;
    }
    free_buffers--;
    WAKE_DEBUG("took a buffer, %d left", free_buffers);
    if (ask_disk(request) != DONE)
        return;
    free_buffers++;
    WAKE_DEBUG("gave it back");
}

int main(void)
{
    for (char line[32]; fgets(line, sizeof line, stdin);)
        serve(strtol(line, NULL, 10));
    return 0;
}
