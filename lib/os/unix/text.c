#include "lib/os/text.h"

#include <errno.h>
#include <locale.h>
#include <stdio.h>
#ifdef __APPLE__
#include <xlocale.h>
#endif

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral" /* it is built from a parsed conversion */
int wake_print_in_c_locale(char *to, size_t room, int error, const char *format, va_list value)
{
#ifdef __NetBSD__ /* it has no locale for a thread */
    (void)error;
    return vsnprintf_l(to, room, LC_C_LOCALE, format, value);
#else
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
#endif
}
#pragma GCC diagnostic pop

const char *wake_error_text(int error)
{
#if defined __GLIBC__ && defined _GNU_SOURCE && __GLIBC__ * 100 + __GLIBC_MINOR__ >= 232
    return strerrordesc_np(error);
#elif defined __linux__
    (void)error;
    return NULL;
#else /* its printf may have no %m */
    return strerror(error);
#endif
}

#if defined __GLIBC__ && defined _GNU_SOURCE
#include <printf.h>

static char letter_of_argument(int type)
{
    int base = type & ~PA_FLAG_MASK;
    if (type & PA_FLAG_PTR || base == PA_STRING || base == PA_WSTRING || base == PA_POINTER)
        return 'p';
    if (base == PA_FLOAT || base == PA_DOUBLE)
        return type & PA_FLAG_LONG_DOUBLE ? 'D' : 'd';
    if (base >= PA_LAST)
        return '?';
    return type & PA_FLAG_LONG_LONG || (type & PA_FLAG_LONG && sizeof(long) == 8) ? 'l' : 'i';
}

void wake_custom_arguments(const char *conversion, char letters[WAKE_CUSTOM_ARGUMENTS_MAX + 1])
{
    int types[WAKE_CUSTOM_ARGUMENTS_MAX] = {0};
    size_t count = parse_printf_format(conversion, WAKE_CUSTOM_ARGUMENTS_MAX, types);
    memset(letters, 0, WAKE_CUSTOM_ARGUMENTS_MAX + 1);
    if (count > WAKE_CUSTOM_ARGUMENTS_MAX)
        letters[0] = '?';
    for (size_t i = 0; count <= WAKE_CUSTOM_ARGUMENTS_MAX && i < count; i++)
        letters[i] = letter_of_argument(types[i]);
}
#else
void wake_custom_arguments(const char *conversion, char letters[WAKE_CUSTOM_ARGUMENTS_MAX + 1])
{
    (void)conversion;
    letters[0] = '\0';
}
#endif
