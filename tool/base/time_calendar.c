/* From a typed date and time to a moment, by the calendar and the time zones. */
#include <string.h>
#include <strings.h>
#include <time.h>

#include "lib/os/clock.h"
#include "tool/base/local_zone.h"
#include "tool/base/time_words.h"
#include "tool/base/typed_time.h"

enum { DAY_SECONDS = 86400 };

/* Only names with one common meaning. The local zone's own names are known in any case. */
static bool find_fixed_zone(struct typed_time *time)
{
    static const struct {
        const char *name;
        int hours;
    } zones[] = {{"Z", 0},    {"UT", 0},   {"UTC", 0},  {"GMT", 0},  {"WET", 0},
                 {"WEST", 1}, {"CET", 1},  {"CEST", 2}, {"EET", 2},  {"EEST", 3},
                 {"MSK", 3},  {"JST", 9},  {"KST", 9},  {"EST", -5}, {"EDT", -4},
                 {"CDT", -5}, {"MST", -7}, {"MDT", -6}, {"PST", -8}, {"PDT", -7}};
    for (size_t i = 0; i < sizeof zones / sizeof *zones; i++) {
        if (strcasecmp(time->zone, zones[i].name) != 0)
            continue;
        if (time->has_offset && zones[i].hours && time->offset != zones[i].hours * 3600)
            return false;
        time->offset = time->has_offset ? time->offset : zones[i].hours * 3600;
        return time->has_offset = true;
    }
    return false;
}

static struct tm today_in_zone(const struct typed_time *time, time_t now)
{
    struct tm today = {0};
    time_t shifted = now + (time->has_offset ? time->offset : local_zone_at(now).offset);
    gmtime_r(&shifted, &today);
    return today;
}

/* A weekday or a date with no year is the latest such day, since records lie in the past. */
static void fill_in_date(struct typed_time *time, struct tm today)
{
    if (time->month != ABSENT) {
        bool is_ahead = time->month * 32 + time->day > today.tm_mon * 32 + today.tm_mday + 1;
        time->year = time->year == ABSENT ? today.tm_year + 1900 - is_ahead : time->year;
        return;
    }
    int days = time->days_ahead;
    if (time->weekday != ABSENT && days > 0)
        days = (time->weekday - today.tm_wday + 6) % 7 + 1;
    else if (time->weekday != ABSENT)
        days -= (today.tm_wday + days - time->weekday + 7) % 7;
    today.tm_mday += days;
    timegm(&today);
    time->year = today.tm_year + 1900;
    time->month = today.tm_mon;
    time->day = today.tm_mday;
}

/* Tries the offsets of the day before and of the day after, which differ if the clocks change. */
static const char *find_local_time(const struct typed_time *time, time_t as_utc, time_t *seconds)
{
    int found = 0;
    for (int side = -1; side <= 1; side += 2) {
        time_t near = as_utc + (time_t)side * DAY_SECONDS;
        time_t guess = as_utc - local_zone_at(near).offset;
        struct zone_moment local = local_zone_at(guess);
        bool is_named =
            !*time->zone || strchr(time->zone, '/') || strcasecmp(time->zone, local.name) == 0;
        bool starts_day = time->hour == ABSENT && side < 0;
        if (!is_named || (guess + local.offset != as_utc && !starts_day) ||
            (found && (guess == *seconds || time->hour == ABSENT)))
            continue;
        *seconds = guess;
        found++;
    }
    if (found > 1)
        return "the clocks went back, so that time came twice; add an offset such as +01:00";
    return found ? NULL : "the clocks went forward, so that local time never came";
}

static const char *find_time(struct typed_time time, time_t now, time_t *seconds)
{
    fill_in_date(&time, today_in_zone(&time, now));
    int hour = time.hour == ABSENT ? 0 : time.hour;
    struct tm real = {.tm_year = time.year - 1900,
                      .tm_mon = time.month,
                      .tm_mday = time.day,
                      .tm_hour = hour,
                      .tm_min = time.minute,
                      .tm_sec = time.second};
    time_t as_utc = timegm(&real);
    if (real.tm_mon != time.month || real.tm_mday != time.day || real.tm_hour != hour ||
        real.tm_min != time.minute)
        return "there is no such date or time";
    if (time.weekday != ABSENT && time.weekday != real.tm_wday)
        return "that date falls on another day of the week";
    *seconds = as_utc - time.offset;
    return time.has_offset ? NULL : find_local_time(&time, as_utc, seconds);
}

static const char *find_time_in_place(const struct typed_time *time, time_t now, time_t *seconds)
{
    if (!local_zone_enter(time->zone))
        return "there is no such time zone on this machine";
    const char *fault = find_time(*time, now, seconds);
    local_zone_leave();
    return fault;
}

static const char *find_time_in_zone(struct typed_time time, time_t now, time_t *seconds)
{
    tzset();
    if (strchr(time.zone, '/'))
        return find_time_in_place(&time, now, seconds);
    if (!*time.zone)
        return find_time(time, now, seconds);
    if (!time.has_offset && !find_time(time, now, seconds))
        return NULL;
    if (!find_fixed_zone(&time))
        return "a word is no known month, day or zone; a zone can be an offset such as +01:00";
    return find_time(time, now, seconds);
}

const char *typed_time_find(const struct typed_time *time, uint64_t now_ns, uint64_t *ns)
{
    time_t seconds = 0;
    const char *fault = find_time_in_zone(*time, (time_t)(now_ns / WAKE_NS_PER_S), &seconds);
    *ns = seconds < 0 ? 0 : wake_scaled_sum((uint64_t)seconds, WAKE_NS_PER_S, time->fraction);
    return fault;
}
