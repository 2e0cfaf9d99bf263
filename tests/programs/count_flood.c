/* Reads lines of "THREAD NUMBER". Prints how many, if each thread's count up from 0 with no gap. */
#include <stdio.h>
#include <stdlib.h>

enum { THREADS_MAX = 64 };

int main(void)
{
    unsigned long next[THREADS_MAX] = {0}, total = 0;
    for (char line[64], *rest; fgets_unlocked(line, sizeof line, stdin); total++) {
        unsigned long thread = strtoul(line, &rest, 10);
        if (thread >= THREADS_MAX || strtoul(rest, &rest, 10) != next[thread]++ || *rest != '\n') {
            printf("out of order after %lu lines: %s", total, line);
            return 1;
        }
    }
    printf("%lu\n", total);
    return 0;
}
