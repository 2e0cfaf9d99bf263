/* The text of one record after another, from /dev/kmsg or from a saved copy of it. */
#ifndef WAKE_TOOL_SOURCES_KERNEL_KMSG_SOURCE_H
#define WAKE_TOOL_SOURCES_KERNEL_KMSG_SOURCE_H

#include <stdbool.h>
#include <stdio.h>

#define KMSG_DEVICE "/dev/kmsg"

enum { KMSG_TEXT_MAX = 32768 }; /* a read that is too small would lose its record */

struct kmsg_source {
    FILE *copy;              /* NULL for the device */
    int device;              /* opened with O_NONBLOCK */
    size_t line, lines_read; /* in a copy: where the last record began, and ended */
    bool malformed;          /* the last record was too long, or held a zero byte */
    char text[KMSG_TEXT_MAX];
};

/* False if there is none for now, with errno 0 unless that is an error. */
bool kmsg_source_read(struct kmsg_source *source);
void kmsg_source_rewind(struct kmsg_source *source);
void kmsg_source_close(struct kmsg_source *source);

#endif
