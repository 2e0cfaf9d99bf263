#include "tool/base/local_zone.h"

#include "lib/printf/zone.h"

/* The library's zone, so that a shown line is the printed one. */
struct zone_moment local_zone_at(int64_t seconds)
{
    static struct wake_zone zone;
    static bool is_loaded;
    if (!is_loaded)
        wake_zone_load(&zone);
    is_loaded = true;
    return (struct zone_moment){wake_zone_offset(&zone, seconds), ""};
}

/* Windows has other names for places. */
bool local_zone_enter(const char *place)
{
    (void)place;
    return false;
}

void local_zone_leave(void)
{
}
