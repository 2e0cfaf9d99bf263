#include "tool/base/count.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>

bool parse_count(const char *text, size_t length, uint64_t most, uint64_t *count)
{
    char *end;
    errno = 0;
    *count = strtoull(text, &end, 10);
    return isdigit((unsigned char)*text) && end == text + length && !errno && *count <= most;
}
