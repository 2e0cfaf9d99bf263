/* Dates and times of day, without the C library's locks and locale. */
#ifndef WAKE_PRINTF_CALENDAR_H
#define WAKE_PRINTF_CALENDAR_H

#include <stdint.h>

#include "lib/base/buffer.h"

enum { WAKE_DAY_IN_SECONDS = 86400 };

struct wake_date {
    uint64_t year, month, day;
};

/* Counts years from March, so that a leap day is the last of its year. gmtime_r takes a lock. */
static inline struct wake_date wake_date_of_day(uint64_t days_since_1970)
{
    enum { DAYS_BEFORE_1970 = 719468, FOUR_CENTURIES = 146097, FOUR_YEARS = 1461 };
    uint64_t quarters = 4 * (days_since_1970 + DAYS_BEFORE_1970) + 3;
    uint64_t century = quarters / FOUR_CENTURIES;
    quarters = quarters % FOUR_CENTURIES | 3;
    uint64_t year = 100 * century + quarters / FOUR_YEARS;
    uint64_t day = quarters % FOUR_YEARS / 4;
    uint64_t month = (5 * day + 2) / 153; /* each five months from March have 153 days */
    day -= (153 * month + 2) / 5;
    return (struct wake_date){year + (month >= 10), (month + 2) % 12 + 1, day + 1};
}

/* 0 is Sunday. */
static inline unsigned wake_weekday(uint64_t days_since_1970)
{
    return (unsigned)((days_since_1970 + 4) % 7);
}

#define WAKE_LOCAL_TIME_PATTERN "%FT%T.%N%:z"

/*
 * Appends `ns` since 1970, in a zone that is `offset` seconds ahead of UTC, by a pattern as that of
 * date(1). False if the pattern has a conversion that is not known.
 */
bool wake_add_time_as(struct wake_buffer *out, const char *pattern, size_t length, uint64_t ns,
                      int32_t offset);

#endif
