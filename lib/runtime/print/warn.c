#include "lib/runtime/print/warn.h"

#include <stdarg.h>

#include "lib/os/channel.h"
#include "lib/os/system.h"
#include "lib/printf/escape.h"

void wake_warn(const char *text, ...)
{
    WAKE_KEEP_ERRNO;
    char space[256];
    WAKE_SCOPED_BUFFER line = WAKE_BUFFER_IN(space);
    wake_buffer_add_text(&line, "wakelog: ");
    va_list rest;
    va_start(rest, text);
    for (; text; text = va_arg(rest, const char *))
        wake_add_escaped(&line, text, strlen(text));
    va_end(rest);
    wake_buffer_add_char(&line, '\n');
    wake_stream_write(WAKE_STDERR, &(struct wake_channel){0}, NULL, 0, line.data, line.length);
}
