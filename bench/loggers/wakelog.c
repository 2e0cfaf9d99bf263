/* With THROUGH_CALLBACK the messages go the way of a log callback: by wake_vlog. */
#include <stdarg.h>
#include <wakelog.h>

#include "logger.h"

#ifdef THROUGH_CALLBACK
__attribute__((format(printf, 1, 2), noinline)) static void callback(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    wake_vlog(WAKE_LEVEL_INFO, "bench", format, arguments);
    va_end(arguments);
}
#define LOG(...) callback(__VA_ARGS__)
#else
#define LOG(...) WAKE_INFO(__VA_ARGS__)
#endif

void logger_open(const char *path)
{
    (void)path;
}

void logger_close(void)
{
}

void log_integers(int first, int count)
{
    REPEAT(i, first, count)
        LOG(INTEGERS_FORMAT, i, STATE(i), LID(i));
}

void log_mixed(int first, int count, const char *name)
{
    REPEAT(i, first, count)
        LOG(MIXED_FORMAT, i, name, LOAD(i));
}

void log_switched_off(int first, int count)
{
    REPEAT(i, first, count)
        WAKE_TRACE(INTEGERS_FORMAT, i, STATE(i), LID(i));
}
