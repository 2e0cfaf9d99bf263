// The same messages from wakelog's brace sites.
#include <wakelog.hpp>

#include "logger.h"

void logger_open(const char *)
{
}

void logger_close()
{
}

void log_integers(int first, int count)
{
    REPEAT(i, first, count)
        WAKE_INFO_FMT(INTEGERS_BRACES, i, STATE(i), LID(i));
}

void log_mixed(int first, int count, const char *name)
{
    REPEAT(i, first, count)
        WAKE_INFO_FMT(MIXED_BRACES, i, name, LOAD(i));
}

void log_switched_off(int first, int count)
{
    REPEAT(i, first, count)
        WAKE_TRACE_FMT(INTEGERS_BRACES, i, STATE(i), LID(i));
}
