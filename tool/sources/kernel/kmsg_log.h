/* The kernel's log as events, live or saved. */
#ifndef WAKE_TOOL_SOURCES_KERNEL_KMSG_LOG_H
#define WAKE_TOOL_SOURCES_KERNEL_KMSG_LOG_H

#include "tool/sources/kernel/kmsg_clock.h"
#include "tool/sources/kernel/kmsg_source.h"
#include "tool/sources/kernel/printed_lines.h"
#include "tool/sources/kernel/rows.h"

/*
 * Both kinds of target begin with this. They fill in `target` and `source`; the rest starts zero.
 */
struct kmsg_log {
    struct target target;
    struct kmsg_source source;
    struct kmsg_clock clock;
    struct kmsg_record record;
    struct wake_buffer payload;
    struct site_table told, sites; /* as records tell of them, and as events show them */
    struct kernel_rows rows;       /* of a running kernel, to complete what records tell */
    bool rows_are_fresh;
    bool follow, scanned, told_of_levels, told_of_clock;
    bool record_waits;                     /* behind the notice of a loss */
    uint64_t next_sequence, last_sequence; /* the last that was there at the start */
    uint64_t last_ns, measured_stamp_ns;
    uint64_t trace_start_ns; /* of the trace of wakelog.ko, if that is read beside it; else 0 */
    const struct kernel_printed_lines *printed; /* likewise; else NULL */
};

enum status kmsg_log_start(struct target *target, const struct reading *reading);
enum next kmsg_log_next(struct target *target, struct event *event);
/* Frees what the log holds, not the log itself. */
void kmsg_log_free(struct kmsg_log *log);

#endif
