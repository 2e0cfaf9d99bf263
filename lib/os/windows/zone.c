#include <stdlib.h>

#include "lib/os/folder.h"
#include "lib/os/windows/win32.h"

static char *add_zone_number(char *end, const char *before, LONG number)
{
    size_t length = strlen(before);
    memcpy(end, before, length + 1);
    return wake_name_add_number(end + length, (uint64_t)number, 10, 1);
}

/* Windows and POSIX both count what lies west of Greenwich as positive. */
static char *add_zone_bias(char *end, LONG minutes)
{
    end = add_zone_number(end, minutes < 0 ? "WIN-" : "WIN", labs(minutes) / 60);
    return add_zone_number(end, ":", labs(minutes) % 60);
}

/* Its day is the week of the month. A change at midnight is given as 23:59:59.999. */
static char *add_zone_change(char *end, const SYSTEMTIME *date)
{
    LONG minutes = date->wHour * 60 + date->wMinute + (date->wSecond == 59);
    end = add_zone_number(end, ",M", date->wMonth);
    end = add_zone_number(end, ".", date->wDay);
    end = add_zone_number(end, ".", date->wDayOfWeek);
    end = add_zone_number(end, "/", minutes / 60);
    return add_zone_number(end, ":", minutes % 60);
}

bool wake_system_zone_rule(char rule[WAKE_ZONE_RULE_SIZE])
{
    TIME_ZONE_INFORMATION zone;
    DWORD now = GetTimeZoneInformation(&zone);
    if (now == TIME_ZONE_ID_INVALID)
        return false;
    LONG standard = zone.Bias + zone.StandardBias, summer = zone.Bias + zone.DaylightBias;
    /* Dates with a year come only once. */
    if (!zone.DaylightDate.wMonth || zone.DaylightDate.wYear) {
        add_zone_bias(rule, now == TIME_ZONE_ID_DAYLIGHT ? summer : standard);
        return true;
    }
    char *end = add_zone_bias(add_zone_bias(rule, standard), summer);
    add_zone_change(add_zone_change(end, &zone.DaylightDate), &zone.StandardDate);
    return true;
}
