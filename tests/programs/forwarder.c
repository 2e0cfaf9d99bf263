/* Traces through wake_vlog. */
#include <errno.h>
#include <wakelog.h>

#include "scenario.h"

__attribute__((format(printf, 3, 0))) static void forward(int level, const char *module,
                                                          const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    errno = ENOENT;
    wake_vlog(level, module, format, arguments);
    REQUIRE(errno == ENOENT);
    va_end(arguments);
}

/* One buffer holds each format in turn, so its address says nothing. */
static void reuse_buffer(void)
{
    char format[32];
    for (int i = 0; i < 4; i++) {
        snprintf(format, sizeof format, i % 2 ? "odd %%d %%s %%m\n" : "even %%d %%s");
        forward(WAKE_LEVEL_INFO, "net", format, i, "text");
    }
    forward(WAKE_LEVEL_TRACE, "net", "off at start");
    forward(-3, NULL, "clamped");
    REQUIRE(wake_control("module net format off +p") == 1);
    forward(WAKE_LEVEL_TRACE, "net", "off at start");
}

static void *use_many_formats(void *unused)
{
    char format[32];
    for (int i = 0; i < 9000; i++) {
        snprintf(format, sizeof format, "format %d is %%d", i);
        forward(WAKE_LEVEL_INFO, "many", format, i);
    }
    return unused;
}

static void pass_the_cap(void)
{
    run_threads(use_many_formats, 2);
}

int main(int argc, char **argv)
{
    (void)argc;
    return play_scenario(
        (struct scenario[]){{"reuse-buffer", reuse_buffer}, {"pass-the-cap", pass_the_cap}, {0}},
        argv);
}
