/* LTTng-UST. The driver's session decides where the events go. */
#define LTTNG_UST_TRACEPOINT_CREATE_PROBES
#define LTTNG_UST_TRACEPOINT_DEFINE
#include "lttng_events.h"

#include "logger.h"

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
        lttng_ust_tracepoint(bench, integers, i, STATE(i), LID(i));
}

void log_mixed(int first, int count, const char *name)
{
    REPEAT(i, first, count)
        lttng_ust_tracepoint(bench, mixed, i, name, LOAD(i));
}

void log_switched_off(int first, int count)
{
    REPEAT(i, first, count)
        lttng_ust_tracepoint(bench, switched_off, i, STATE(i), LID(i));
}
