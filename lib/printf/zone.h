/*
 * The local time zone, read once and then consulted from memory. localtime_r cannot serve: it takes
 * a lock, allocates, and opens files that are gone after chroot.
 */
#ifndef WAKE_PRINTF_ZONE_H
#define WAKE_PRINTF_ZONE_H

#include "lib/printf/zone_rule.h"

enum { WAKE_ZONE_CHANGES_MAX = 400 }; /* of a longer history the latest are kept */

/* Holds no pointer. All zero is UTC. Offsets are seconds ahead of UTC. */
struct wake_zone {
    size_t count;
    int64_t times[WAKE_ZONE_CHANGES_MAX];
    int32_t offsets[WAKE_ZONE_CHANGES_MAX]; /* from that time on */
    int32_t first_offset;
    bool has_rule; /* for the time after the last change */
    struct wake_zone_rule rule;
};

/* From TZ or /etc/localtime, as the C library would. False if neither gives a zone. */
bool wake_zone_load(struct wake_zone *zone);
int32_t wake_zone_offset(const struct wake_zone *zone, int64_t seconds_since_1970);

#endif
