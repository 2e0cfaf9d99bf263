/* A line of the kernel's log as dmesg, journalctl -k or a syslog daemon prints it. */
#ifndef WAKE_TOOL_SOURCES_KERNEL_DMESG_LINE_H
#define WAKE_TOOL_SOURCES_KERNEL_DMESG_LINE_H

#include "tool/sources/kernel/kmsg_record.h"

/* What earlier lines of the file have told. It starts zero, but for `saved_ns`. */
struct dmesg_style {
    uint64_t saved_ns; /* gives a date its year */
    uint64_t last_ns, lines;
    bool names_senders; /* each message follows "HOST kernel: " or the like */
    bool is_to_the_minute;
};

/* As kmsg_record_parse. The level is 0 where the line does not tell it. */
bool dmesg_line_parse(struct dmesg_style *style, struct kmsg_record *record, char *text);

#endif
