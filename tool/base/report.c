#include "tool/base/report.h"

#include <stdarg.h>
#include <stdio.h>

#include "lib/base/buffer.h"

enum status report(enum status status, const char *format, ...)
{
    char text[REPORT_MAX];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);

    WAKE_SCOPED_BUFFER line = {0};
    wake_buffer_add_text(&line, "wakelog: ");
    for (const unsigned char *c = (const unsigned char *)text; *c; c++) {
        char escape[8];
        if ((*c >= ' ' && *c != 0x7f) || *c == '\n') {
            wake_buffer_add_char(&line, (char)*c);
        } else {
            snprintf(escape, sizeof escape, "\\x%02x", *c);
            wake_buffer_add_text(&line, escape);
        }
    }
    fflush(stdout);
    fprintf(stderr, "%s\n", wake_buffer_text(&line));
    return status;
}
