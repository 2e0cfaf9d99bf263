/* Jobs whose cost must grow no faster than their size. */
#include <stdarg.h>
#include <stdio.h>
#include <wakelog.h>

#include "program.h"

enum { RECORDS_AT_DEPTH = 200000 };

__attribute__((format(printf, 1, 2))) static void say(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    wake_vlog(WAKE_LEVEL_TRACE, "bench", format, arguments);
    va_end(arguments);
}

static void make_formats(int count)
{
    char format[64];
    for (int i = 0; i < count; i++) {
        snprintf(format, sizeof format, "site %d, which is off: %%d", i);
        say(format, i);
    }
}

/* It stays until its input ends. */
static void make_formats_and_stay(int count)
{
    make_formats(count);
    puts("ready");
    fflush(stdout);
    getchar();
}

static void add_rules(int count)
{
    char rule[64];
    for (int i = 0; i < count; i++) {
        snprintf(rule, sizeof rule, "func handler_%d +p", i);
        if (wake_control(rule) < 0)
            errx(1, "'%s' was refused", rule);
    }
}

static void record_many(void)
{
    for (int i = 0; i < RECORDS_AT_DEPTH; i++)
        WAKE_DEBUG("step %d", i);
}

/* NOLINTNEXTLINE(misc-no-recursion): the depth is what is measured */
static void descend(int depth)
{
    WAKE_SCOPE();
    if (depth > 1)
        descend(depth - 1);
    else
        record_many();
}

static const struct job jobs[] = {
    {"formats", make_formats},
    {"formats-stay", make_formats_and_stay},
    {"control", add_rules},
    {"depth", descend},
    {NULL, NULL},
};

int main(int argc, char **argv)
{
    return run_job(jobs, argc, argv);
}
