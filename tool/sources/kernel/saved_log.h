/* The records of a kernel log that was saved, or comes through a pipe, in any of its forms. */
#ifndef WAKE_TOOL_SOURCES_KERNEL_SAVED_LOG_H
#define WAKE_TOOL_SOURCES_KERNEL_SAVED_LOG_H

#include "tool/base/saved_text.h"
#include "tool/sources/kernel/dmesg_line.h"

struct saved_log {
    struct line_reader lines;
    struct dmesg_style style;
    size_t line;      /* where the last record began */
    const char *flaw; /* what is wrong with that line, or NULL if it is a record */
    char text[SAVED_LINE_MAX + 1], more[SAVED_LINE_MAX + 1];
};

bool saved_log_recognise(const unsigned char *head, size_t length);
/* False if there is no line for now. Else it gives a record, or sets `flaw`. */
bool saved_log_read(struct saved_log *log, struct kmsg_record *record);
void saved_log_rewind(struct saved_log *log);

#endif
