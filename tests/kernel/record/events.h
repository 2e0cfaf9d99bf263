/* The peer of the benchmark. */
#undef TRACE_SYSTEM
#define TRACE_SYSTEM recorded

#if !defined(RECORDED_EVENTS_H) || defined(TRACE_HEADER_MULTI_READ)
#define RECORDED_EVENTS_H

#include <linux/tracepoint.h>

/* clang-format off */
TRACE_EVENT(three, TP_PROTO(int a, int b, int c), TP_ARGS(a, b, c),
            TP_STRUCT__entry(__field(int, a) __field(int, b) __field(int, c)),
            TP_fast_assign(__entry->a = a; __entry->b = b; __entry->c = c;),
            TP_printk("%d %d %#x", __entry->a, __entry->b, __entry->c));
/* clang-format on */

#endif

#define TRACE_INCLUDE_PATH .
#define TRACE_INCLUDE_FILE events
#include <trace/define_trace.h>
