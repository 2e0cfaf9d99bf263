#include "tool/base/report.h"

#include <stdarg.h>
#include <stdio.h>

#include "lib/printf/escape.h"

/* The length of the text that the first `length` bytes of the format give. */
static size_t length_up_to(const char *format, size_t length, va_list arguments)
{
    char start[REPORT_MAX];
    va_list copy;
    snprintf(start, sizeof start, "%.*s", (int)length, format);
    va_copy(copy, arguments);
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
    int result = vsnprintf(NULL, 0, start, copy);
#pragma GCC diagnostic pop
    va_end(copy);
    return result < 0 ? 0 : (size_t)result;
}

/* Only the format may start a new line: a name that did could pose as a message of ours. */
__attribute__((format(printf, 2, 0))) static void add_message(struct wake_buffer *out,
                                                              const char *format, va_list arguments)
{
    char text[REPORT_MAX];
    va_list copy;
    va_copy(copy, arguments);
    vsnprintf(text, sizeof text, format, copy);
    va_end(copy);
    size_t done = 0, length = strlen(text);
    for (const char *newline = format; (newline = strchr(newline, '\n')); newline++) {
        size_t end = length_up_to(format, (size_t)(newline - format), arguments);
        if (end < done || end >= length)
            break;
        wake_add_escaped(out, text + done, end - done);
        wake_buffer_add_char(out, '\n');
        done = end + 1;
    }
    wake_add_escaped(out, text + done, length - done);
}

static void print_on_stderr(struct wake_buffer *lines)
{
    fflush(stdout);
    fprintf(stderr, "%s\n", wake_buffer_text(lines));
}

enum status report(enum status status, const char *format, ...)
{
    WAKE_SCOPED_BUFFER line = {0};
    wake_buffer_add_text(&line, "wakelog: ");
    va_list arguments;
    va_start(arguments, format);
    add_message(&line, format, arguments);
    va_end(arguments);
    print_on_stderr(&line);
    return status;
}

enum status report_lines(enum status status, const char *text)
{
    WAKE_SCOPED_BUFFER lines = {0};
    escape_keeping_newlines(&lines, text, strlen(text));
    print_on_stderr(&lines);
    return status;
}

void say(FILE *out, const char *format, ...)
{
    char text[REPORT_MAX], room[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);

    WAKE_SCOPED_BUFFER line = WAKE_BUFFER_IN(room);
    wake_add_escaped(&line, text, strlen(text));
    wake_buffer_add_char(&line, '\n');
    fputs(wake_buffer_text(&line), out);
}

void escape_keeping_newlines(struct wake_buffer *out, const char *text, size_t length)
{
    for (const char *end = text + length; text < end;) {
        const char *newline = memchr(text, '\n', (size_t)(end - text));
        wake_add_escaped(out, text, (size_t)((newline ? newline : end) - text));
        wake_buffer_add_text(out, newline ? "\n" : "");
        text = newline ? newline + 1 : end;
    }
}
