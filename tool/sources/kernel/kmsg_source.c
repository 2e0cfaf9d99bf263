#include "tool/sources/kernel/kmsg_source.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

/* EPIPE says that records were overwritten; the sequence numbers tell how many. */
static bool read_device(struct kmsg_source *source)
{
    ssize_t got = 0;
    do
        got = read(source->device, source->text, sizeof source->text - 1);
    while (got < 0 && (errno == EPIPE || errno == EINTR));
    if (got > 0)
        source->text[got] = '\0';
    else if (got == 0 || errno == EAGAIN)
        errno = 0;
    return got > 0;
}

bool kmsg_source_read(struct kmsg_source *source, struct kmsg_record *record)
{
    if (!source->copy) {
        if (!read_device(source))
            return false;
        source->flaw = kmsg_record_parse(record, source->text) ? NULL : "is no record";
        return true;
    }
    bool has_line = saved_log_read(source->copy, record);
    source->line = source->copy->line;
    source->flaw = source->copy->flaw;
    errno = source->copy->lines.error;
    return has_line;
}

void kmsg_source_rewind(struct kmsg_source *source)
{
    if (source->copy)
        saved_log_rewind(source->copy);
    else
        lseek(source->device, 0, SEEK_SET);
}

void kmsg_source_close(struct kmsg_source *source)
{
    if (source->copy)
        close(source->copy->lines.fd);
    else if (source->device >= 0)
        close(source->device);
    free(source->copy);
    source->copy = NULL;
    source->device = -1;
}
