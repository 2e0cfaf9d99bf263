#include "lib/os/folder.h"

char *wake_name_add_number(char *end, uint64_t value, unsigned base, unsigned digits)
{
    char text[20];
    size_t first = sizeof text;
    do {
        text[--first] = "0123456789abcdef"[value % base];
        value /= base;
    } while (first && (value || sizeof text - first < digits));
    memcpy(end, text + first, sizeof text - first);
    end += sizeof text - first;
    *end = '\0';
    return end;
}
