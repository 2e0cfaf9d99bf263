/* Logs each line of its input, and answers once it has. It is ISO C, for any platform. */
#include <stdio.h>
#include <string.h>

#include <wakelog.h>

static void echo(int number, const char *line)
{
    WAKE_SCOPE();
    WAKE_DEBUG("line %d: %s", number, line);
    WAKE_TRACE("größe %d", (int)strlen(line));
}

int main(void)
{
    char line[256];
    for (int number = 1; fgets(line, sizeof line, stdin); number++) {
        line[strcspn(line, "\n")] = '\0';
        echo(number, line);
        WAKE_DEBUG("bytes %s", "a\nb\x1a\r\nc");
        printf("done %d\n", number);
        fflush(stdout);
    }
    return 0;
}
