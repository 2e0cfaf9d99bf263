/* The searches of lib/os/text.h, in ISO C. */
#ifndef WAKE_OS_SEARCHES_H
#define WAKE_OS_SEARCHES_H

#include <string.h>

static inline const char *wake_find_or_end(const char *text, char wanted)
{
    const char *found = strchr(text, wanted);
    return found ? found : text + strlen(text);
}

static inline const char *wake_find_last(const char *bytes, char wanted, size_t length)
{
    while (length-- > 0)
        if (bytes[length] == wanted)
            return bytes + length;
    return NULL;
}

#endif
