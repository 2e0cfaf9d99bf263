#include "lib/os/text.h"

#include <errno.h>
#include <locale.h>
#include <stdio.h>

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral" /* it is built from a parsed conversion */
int wake_print_in_c_locale(char *to, size_t room, int error, const char *format, va_list value)
{
    /* glibc and musl hand out the C locale without allocating. */
    locale_t c_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    locale_t previous = uselocale(c_locale);
    int saved = errno;
    errno = error;
    int length = vsnprintf(to, room, format, value);
    errno = saved;
    uselocale(previous);
    if (c_locale)
        freelocale(c_locale);
    return length;
}
#pragma GCC diagnostic pop

const char *wake_error_text(int error)
{
#if defined __GLIBC__ && __GLIBC__ * 100 + __GLIBC_MINOR__ >= 232
    return strerrordesc_np(error);
#else
    (void)error;
    return NULL;
#endif
}
