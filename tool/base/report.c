#include "tool/base/report.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "tool/model/target.h"

enum { DAMAGE_REPORTS_MAX = 20 };

__attribute__((format(printf, 2, 0))) static void say(const char *damaged, const char *format,
                                                      va_list arguments)
{
    char text[8192];
    int used = damaged ? snprintf(text, sizeof text, "%.4096s: damaged: ", damaged) : 0;
    vsnprintf(text + used, sizeof text - (size_t)used, format, arguments);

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
}

enum status report(enum status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say(NULL, format, arguments);
    va_end(arguments);
    return status;
}

void report_damage(struct target *target, const char *format, ...)
{
    static unsigned reports;
    target->damaged = true;
    if (reports > DAMAGE_REPORTS_MAX)
        return;
    if (reports++ == DAMAGE_REPORTS_MAX) {
        report(STATUS_DAMAGED, "there is more damage, which is not listed");
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    say(target->path, format, arguments);
    va_end(arguments);
}

static void *must_have(void *memory)
{
    if (!memory)
        exit((int)report(STATUS_REFUSED, "out of memory"));
    return memory;
}

void *must_allocate(size_t count, size_t size)
{
    return must_have(calloc(count ? count : 1, size));
}

char *must_copy(const char *text)
{
    return must_have(strdup(text));
}

void *must_grow(void *array, size_t *capacity, size_t needed, size_t size)
{
    if (array && needed <= *capacity)
        return array;
    size_t grown = needed > 2 * *capacity ? needed + 8 : 2 * *capacity + 8;
    char *moved = must_have(reallocarray(array, grown, size));
    memset(moved + *capacity * size, 0, (grown - *capacity) * size);
    *capacity = grown;
    return moved;
}
