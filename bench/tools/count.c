/*
 * Reads a log of the probe's messages on standard input, and counts the whole ones. A message is
 * wrong if its values do not belong together, or if it does not follow the last one of its thread.
 */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "logger.h"

/* Steps over `label` and the number after it, if both are as expected. */
static bool take(char **text, const char *label, unsigned long expected)
{
    size_t length = strlen(label);
    return strncmp(*text, label, length) == 0 && strtoul(*text + length, text, 0) == expected;
}

static bool rest_is_right(char *rest, unsigned long i)
{
    static const char mixed[] = " name " MIXED_NAME " load ";
    if (strncmp(rest, mixed, sizeof mixed - 1) == 0)
        return strtod(rest + sizeof mixed - 1, &rest) == LOAD(i) && *rest == '\n';
    return take(&rest, " state ", STATE(i)) && take(&rest, " lid ", LID(i)) && *rest == '\n';
}

int main(void)
{
    static char input[1 << 16];
    setvbuf(stdin, input, _IOFBF, sizeof input);

    unsigned long whole = 0, wrong = 0, next[4] = {0};
    char *line = NULL;
    size_t capacity = 0;
    for (ssize_t length; (length = getline(&line, &capacity, stdin)) > 0;) {
        char *rest = strstr(line, "port ");
        if (!rest || line[length - 1] != '\n')
            continue;
        unsigned long i = strtoul(rest + strlen("port "), &rest, 10);
        unsigned long *thread_next = &next[i / THREAD_NUMBERS % 4];
        if (i >= *thread_next && rest_is_right(rest, i))
            whole++;
        else
            wrong++;
        *thread_next = i + 1;
    }
    free(line);
    printf("whole=%lu wrong=%lu\n", whole, wrong);
    return 0;
}
