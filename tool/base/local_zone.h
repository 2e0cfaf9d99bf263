/* The time zone in which times are typed and shown. */
#ifndef WAKE_TOOL_BASE_LOCAL_ZONE_H
#define WAKE_TOOL_BASE_LOCAL_ZONE_H

#include <stdbool.h>
#include <stdint.h>

struct zone_moment {
    int32_t offset;   /* seconds ahead of UTC */
    const char *name; /* as "CEST"; "" if it is not known */
};

struct zone_moment local_zone_at(int64_t seconds);

/*
 * Makes a place such as "Europe/Berlin" the local zone, until local_zone_leave. False if unknown.
 */
bool local_zone_enter(const char *place);
void local_zone_leave(void);

#endif
