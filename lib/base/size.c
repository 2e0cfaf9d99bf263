#include "lib/base/size.h"

#include <string.h>

bool wake_parse_size(const char *text, uint64_t most, uint64_t *size)
{
    static const char units[] = "kKmMgGtT";
    const char *next = text;
    uint64_t number = 0;
    for (; *next >= '0' && *next <= '9'; next++)
        if (__builtin_mul_overflow(number, 10, &number) ||
            __builtin_add_overflow(number, *next - '0', &number))
            return false;
    if (next == text)
        return false;

    const char *unit = *next ? strchr(units, *next) : NULL;
    unsigned shift = unit ? 10 * (unsigned)((unit - units) / 2 + 1) : 0;
    if (unit)
        next += next[1] == 'i' || next[1] == 'I' ? 2 : 1;
    next += *next == 'B' || *next == 'b';
    if (*next || number > most >> shift)
        return false;
    *size = number << shift;
    return true;
}
