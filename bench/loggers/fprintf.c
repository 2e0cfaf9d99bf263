/* The plain way, with no time stamp. With FLUSH_EACH every line is written at once. */
#include <err.h>
#include <stdbool.h>
#include <stdio.h>

#include "logger.h"

static FILE *file;
bool verbose;

static inline void end_line(void)
{
#ifdef FLUSH_EACH
    fflush(file);
#endif
}

void logger_open(const char *path)
{
    file = fopen(path, "w");
    if (!file)
        err(1, "%s", path);
}

void logger_close(void)
{
    fclose(file);
}

void log_integers(int first, int count)
{
    REPEAT(i, first, count) {
        fprintf(file, INTEGERS_FORMAT "\n", i, STATE(i), LID(i));
        end_line();
    }
}

void log_mixed(int first, int count, const char *name)
{
    REPEAT(i, first, count) {
        fprintf(file, MIXED_FORMAT "\n", i, name, LOAD(i));
        end_line();
    }
}

void log_switched_off(int first, int count)
{
    REPEAT(i, first, count)
        if (verbose)
            fprintf(file, INTEGERS_FORMAT "\n", i, STATE(i), LID(i));
}
