/* One record after another, from /dev/kmsg or from a saved log. */
#ifndef WAKE_TOOL_SOURCES_KERNEL_KMSG_SOURCE_H
#define WAKE_TOOL_SOURCES_KERNEL_KMSG_SOURCE_H

#include "tool/sources/kernel/saved_log.h"

#define KMSG_DEVICE "/dev/kmsg"

enum { KMSG_TEXT_MAX = 32768 }; /* a read that is too small would lose its record */

struct kmsg_source {
    struct saved_log *copy; /* NULL for the device */
    int device;             /* opened with O_NONBLOCK */
    size_t line;            /* in a copy: where the last record began */
    const char *flaw;       /* why that was no record, or NULL */
    char text[KMSG_TEXT_MAX];
};

/* False if there is none for now, with errno 0 unless that is an error. */
bool kmsg_source_read(struct kmsg_source *source, struct kmsg_record *record);
void kmsg_source_rewind(struct kmsg_source *source);
void kmsg_source_close(struct kmsg_source *source);

#endif
