#include "tool/base/local_zone.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "tool/base/allocate.h"

static char *own_zone;

struct zone_moment local_zone_at(int64_t seconds)
{
    struct tm local;
    if (!localtime_r(&(time_t){seconds}, &local))
        return (struct zone_moment){0, ""};
    return (struct zone_moment){(int32_t)local.tm_gmtoff, local.tm_zone};
}

/* The C library converts only in the zone that TZ names, and takes one that it lacks for UTC. */
bool local_zone_enter(const char *place)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "/usr/share/zoneinfo/%s", place);
    if (access(path, R_OK) != 0)
        return false;
    const char *own = getenv("TZ");
    own_zone = own ? must_copy(own) : NULL;
    setenv("TZ", place, 1);
    tzset();
    return true;
}

void local_zone_leave(void)
{
    if (own_zone)
        setenv("TZ", own_zone, 1);
    else
        unsetenv("TZ");
    tzset();
    free(own_zone);
    own_zone = NULL;
}
