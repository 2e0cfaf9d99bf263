#include "tool/sources/kernel/kmsg_source.h"

#include <errno.h>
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

static bool dictionary_follows(FILE *copy)
{
    int next = getc_unlocked(copy);
    return next != EOF && ungetc(next, copy) == ' ';
}

static bool read_copy(struct kmsg_source *source)
{
    size_t length = 0;
    source->line = source->lines_read + 1;
    source->malformed = false;
    for (int c = 0; (c = getc_unlocked(source->copy)) != EOF;) {
        /* The kernel escapes a carriage return, so a bare one comes from a serial line. */
        if (c == '\0' || length == sizeof source->text - 1)
            source->malformed = true;
        else if (c != '\r')
            source->text[length++] = (char)c;
        source->lines_read += c == '\n';
        if (c == '\n' && !dictionary_follows(source->copy))
            break;
    }
    source->text[length] = '\0';
    if (!ferror(source->copy))
        errno = 0;
    return length || source->malformed;
}

bool kmsg_source_read(struct kmsg_source *source)
{
    return source->copy ? read_copy(source) : read_device(source);
}

void kmsg_source_rewind(struct kmsg_source *source)
{
    source->lines_read = 0;
    if (source->copy)
        fseek(source->copy, 0, SEEK_SET);
    else
        lseek(source->device, 0, SEEK_SET);
}

void kmsg_source_close(struct kmsg_source *source)
{
    if (source->copy)
        fclose(source->copy);
    else if (source->device >= 0)
        close(source->device);
    source->copy = NULL;
    source->device = -1;
}
