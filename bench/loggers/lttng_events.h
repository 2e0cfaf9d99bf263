/* LTTng's macros read this file several times, so its guard lets them in. */
#undef LTTNG_UST_TRACEPOINT_PROVIDER
#define LTTNG_UST_TRACEPOINT_PROVIDER bench
#undef LTTNG_UST_TRACEPOINT_INCLUDE
#define LTTNG_UST_TRACEPOINT_INCLUDE "lttng_events.h"

#if !defined(BENCH_LTTNG_EVENTS_H) || defined(LTTNG_UST_TRACEPOINT_HEADER_MULTI_READ)
#define BENCH_LTTNG_EVENTS_H

#include <lttng/tracepoint.h>

/* clang-format off */
LTTNG_UST_TRACEPOINT_EVENT_CLASS(bench, three,
    LTTNG_UST_TP_ARGS(int, port, unsigned, state, unsigned, lid),
    LTTNG_UST_TP_FIELDS(lttng_ust_field_integer(int, port, port)
                        lttng_ust_field_integer(unsigned, state, state)
                        lttng_ust_field_integer_hex(unsigned, lid, lid)))
LTTNG_UST_TRACEPOINT_EVENT_INSTANCE(bench, three, bench, integers,
    LTTNG_UST_TP_ARGS(int, port, unsigned, state, unsigned, lid))
LTTNG_UST_TRACEPOINT_EVENT_INSTANCE(bench, three, bench, switched_off,
    LTTNG_UST_TP_ARGS(int, port, unsigned, state, unsigned, lid))

LTTNG_UST_TRACEPOINT_EVENT(bench, mixed,
    LTTNG_UST_TP_ARGS(int, port, const char *, name, double, load),
    LTTNG_UST_TP_FIELDS(lttng_ust_field_integer(int, port, port)
                        lttng_ust_field_string(name, name)
                        lttng_ust_field_float(double, load, load)))
/* clang-format on */

#endif

#include <lttng/tracepoint-event.h>
