/* A server whose formats have conversions of its own: %V is a counted string, %d an int. */
#include <stdio.h>
#include <wakelog.h>

struct text {
    int length;
    const char *bytes;
};

/* The old logger's formatter, made to return the whole length as vsnprintf does. */
static int format_text(char *buffer, size_t size, const char *format, va_list arguments)
{
    size_t length = 0;
    for (const char *at = format; *at; at++) {
        char *to = length < size ? buffer + length : NULL;
        size_t room = to ? size - length : 0;
        if (at[0] == '%' && at[1] == 'V') {
            const struct text *text = va_arg(arguments, const struct text *);
            length += (size_t)snprintf(to, room, "%.*s", text->length, text->bytes);
            at++;
        } else if (at[0] == '%' && at[1] == 'd') {
            length += (size_t)snprintf(to, room, "%d", va_arg(arguments, int));
            at++;
        } else {
            length += (size_t)snprintf(to, room, "%c", *at);
        }
    }
    return (int)length;
}

#define log_error(...) WAKE_LOG_WITH(WAKE_LEVEL_ERROR, format_text, __VA_ARGS__)
#define log_debug(...) WAKE_LOG_WITH(WAKE_LEVEL_TRACE, format_text, __VA_ARGS__)

int main(void)
{
    const struct text path = {6, "/index.html"};
    wake_set_format("{local:%Y/%m/%d %T} [{level:error,warn,info,debug,debug}] {pid}#{tid}: {msg}");
    log_debug("looking up %V", &path);
    log_error("%V gave %d", &path, 404);
    return 0;
}
