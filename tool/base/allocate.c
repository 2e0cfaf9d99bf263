#include "tool/base/allocate.h"

#include <stdlib.h>
#include <string.h>

#include "tool/base/report.h"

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
