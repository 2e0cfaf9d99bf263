/* Takes a step for each line of its input, and answers once it has. A line with text is rules. */
#include <stdio.h>
#include <string.h>

#include <wakelog.h>

static int evaluations;

static void take_step(int step)
{
    WAKE_TAG("step", step);
    WAKE_INFO("step %d", step);
    WAKE_TRACE("detail %d", ++evaluations);
    WAKE_EVERY(WAKE_LEVEL_DEBUG, 2, "odd step %ld", (long)step);
}

int main(void)
{
    char line[256];
    for (int step = 1; fgets(line, sizeof line, stdin); step++) {
        if (strspn(line, "\r\n") == 0 && wake_control(line) < 0)
            return 1;
        take_step(step);
        printf("done %d\n", step);
        fflush(stdout);
    }
    return 0;
}
