/* Has a site for each reason to be silent. Runs them once for each line of input, and answers. */
#include <stdio.h>

#include <wakelog.h>

static void guarded(void)
{
    if (WAKE_ENABLED(WAKE_LEVEL_DEBUG))
        WAKE_DEBUG("inside the guard");
    WAKE_DEBUG("after the guard");
}

static void plain(int round)
{
    WAKE_DEBUG("only recorded");
    WAKE_WARN("printed warning");
    WAKE_HEX(WAKE_LEVEL_DEBUG, "costly dump", &round, sizeof round);
    WAKE_TRACE("removed trace");
    WAKE_INFO("switched off");
    WAKE_WARN("made quiet");
    WAKE_INFO("conditional %d", round);
    for (int i = 0; i < 3; i++)
        WAKE_INFO("limited");
    if (round < 0)
        WAKE_DEBUG("never reached");
}

int main(void)
{
    char line[64];
    for (int round = 0; fgets(line, sizeof line, stdin); round++) {
        guarded();
        plain(round);
        puts("done");
        fflush(stdout);
    }
}
