/* By the system's calendar, since the C runtime's knows nothing before 1970. */
#include "tool/shim/handles.h"

struct tm *gmtime_r(const time_t *seconds, struct tm *date)
{
    FILETIME ticks = file_time_of((struct timespec){*seconds, 0});
    SYSTEMTIME found;
    if (!FileTimeToSystemTime(&ticks, &found))
        return NULL;
    *date = (struct tm){.tm_year = found.wYear - 1900,
                        .tm_mon = found.wMonth - 1,
                        .tm_mday = found.wDay,
                        .tm_wday = found.wDayOfWeek,
                        .tm_hour = found.wHour,
                        .tm_min = found.wMinute,
                        .tm_sec = found.wSecond};
    return date;
}

time_t timegm(struct tm *date)
{
    int months = (date->tm_year + 1900) * 12 + date->tm_mon;
    SYSTEMTIME first = {.wYear = (WORD)(months / 12), .wMonth = (WORD)(months % 12 + 1), .wDay = 1};
    FILETIME ticks;
    if (!SystemTimeToFileTime(&first, &ticks))
        return -1;
    time_t hours = (time_t)(date->tm_mday - 1) * 24 + date->tm_hour;
    time_t seconds = seconds_of(ticks) + (hours * 60 + date->tm_min) * 60 + date->tm_sec;
    gmtime_r(&seconds, date);
    return seconds;
}
