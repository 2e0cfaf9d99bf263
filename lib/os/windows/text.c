#include "lib/os/text.h"

#include <locale.h>
#include <stdio.h>
#include <stdlib.h>

/* Those above 42, for which the older C runtime has no text. */
static const char *later_error_text(int error)
{
    switch (error) {
    case EALREADY:
        return "Operation already in progress";
    case ECANCELED:
        return "Operation canceled";
    case ECONNREFUSED:
        return "Connection refused";
    case ECONNRESET:
        return "Connection reset by peer";
    case ELOOP:
        return "Too many levels of symbolic links";
    case ENOTSUP:
        return "Operation not supported";
    case EOVERFLOW:
        return "Value too large for defined data type";
    case ESTALE:
        return "Stale file handle";
    case ETIMEDOUT:
        return "Connection timed out";
    case EWOULDBLOCK:
        return "Operation would block";
    default:
        return NULL;
    }
}

const char *wake_error_text(int error)
{
    const char *text = later_error_text(error);
    return text ? text : strerror(error);
}

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral" /* it is built from a parsed conversion */
/* A thread has no locale of its own here, so what the program's would change is put right. */
int wake_print_in_c_locale(char *to, size_t room, int error, const char *format, va_list value)
{
    char plain[64];
    size_t used = 0;
    for (; *format && used < sizeof plain - 1; format++)
        if (*format != '\'')
            plain[used++] = *format;
    plain[used] = '\0';
    /* The C runtime ends a program for a conversion that it does not know. */
    if (!used || !strchr("aAeEfFgGp", plain[used - 1]))
        return snprintf(to, room, "%s", used && plain[used - 1] == 'm' ? strerror(error) : plain);
    int length = vsnprintf(to, room, plain, value);
    char *point = length > 0 ? strchr(to, *localeconv()->decimal_point) : NULL;
    if (point && *point)
        *point = '.';
    return length;
}
#pragma GCC diagnostic pop

void wake_custom_arguments(const char *conversion, char letters[WAKE_CUSTOM_ARGUMENTS_MAX + 1])
{
    (void)conversion;
    letters[0] = '\0';
}
