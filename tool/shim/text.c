/* Strings and formatted output. */
#include <stdarg.h>

#include "lib/os/text.h"

__attribute__((format(printf, 2, 0))) static int print_at_once(FILE *file, const char *format,
                                                               va_list arguments)
{
    char *text = NULL;
    int length = vasprintf(&text, format, arguments);
    if (length < 0)
        return length;
    size_t written = fwrite(text, 1, (size_t)length, file);
    free(text);
    return written == (size_t)length ? length : -1;
}

int printf(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int length = print_at_once(stdout, format, arguments);
    va_end(arguments);
    return length;
}

int fprintf(FILE *file, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int length = print_at_once(file, format, arguments);
    va_end(arguments);
    return length;
}

/* What is wanted is never empty, and only a few bytes long. */
void *memmem(const void *bytes, size_t size, const void *wanted, size_t length)
{
    const char *end = (const char *)bytes + size;
    for (const char *at = bytes; (at = memchr(at, *(const char *)wanted, (size_t)(end - at))); at++)
        if ((size_t)(end - at) >= length && memcmp(at, wanted, length) == 0)
            return (void *)at;
    return NULL;
}

void *memrchr(const void *bytes, int wanted, size_t size)
{
    return (void *)wake_find_last(bytes, (char)wanted, size);
}

char *stpcpy(char *to, const char *from)
{
    return (char *)mempcpy(to, from, strlen(from) + 1) - 1;
}

char *strsep(char **rest, const char *separators)
{
    char *word = *rest, *end = word ? strpbrk(word, separators) : NULL;
    if (end)
        *end++ = '\0';
    *rest = end;
    return word;
}

char *strcasestr(const char *text, const char *wanted)
{
    for (size_t length = strlen(wanted); _strnicmp(text, wanted, length) != 0; text++)
        if (!*text)
            return NULL;
    return (char *)text;
}

void *reallocarray(void *memory, size_t count, size_t size)
{
    return __builtin_mul_overflow(count, size, &size) ? NULL : realloc(memory, size);
}
