#include "lib/printf/zone_rule.h"

#include "lib/printf/calendar.h"

enum { ZONE_HOUR = 3600 };

static bool zone_takes(const char **at, char wanted)
{
    bool found = **at == wanted;
    *at += found;
    return found;
}

static bool take_zone_number(const char **at, int32_t *number, int32_t least, int32_t most)
{
    const char *start = *at;
    for (*number = 0; **at >= '0' && **at <= '9' && *number <= most; ++*at)
        *number = 10 * *number + (**at - '0');
    return *at > start && *number >= least && *number <= most;
}

static bool take_zone_name(const char **at)
{
    const char *start = *at;
    if (zone_takes(at, '<')) {
        *at += strcspn(*at, ">");
        return zone_takes(at, '>');
    }
    while ((**at | 0x20) >= 'a' && (**at | 0x20) <= 'z')
        ++*at;
    return *at - start >= 3;
}

static bool take_zone_time(const char **at, int32_t *seconds)
{
    int32_t sign = zone_takes(at, '-') ? -1 : 1, part;
    zone_takes(at, '+');
    if (!take_zone_number(at, &part, 0, 167))
        return false;
    *seconds = sign * part * ZONE_HOUR;
    for (int32_t unit = 60; unit && zone_takes(at, ':'); unit /= 60) {
        if (!take_zone_number(at, &part, 0, 59))
            return false;
        *seconds += sign * part * unit;
    }
    return true;
}

static bool take_zone_date(const char **at, struct wake_zone_date *date)
{
    *date = (struct wake_zone_date){.second = 2 * ZONE_HOUR};
    if (!zone_takes(at, ','))
        return false;
    if (**at == 'M' || **at == 'J')
        date->form = *(*at)++;
    bool is_valid = date->form != 'M'
                        ? take_zone_number(at, &date->day, date->form == 'J', 365)
                        : take_zone_number(at, &date->month, 1, 12) && zone_takes(at, '.') &&
                              take_zone_number(at, &date->week, 1, 5) && zone_takes(at, '.') &&
                              take_zone_number(at, &date->day, 0, 6);
    return is_valid && (!zone_takes(at, '/') || take_zone_time(at, &date->second));
}

bool wake_zone_rule_parse(struct wake_zone_rule *rule, const char *text)
{
    int32_t behind;
    if (!take_zone_name(&text) || !take_zone_time(&text, &behind))
        return false;
    *rule = (struct wake_zone_rule){.standard = -behind, .summer = -behind};
    if (!take_zone_name(&text))
        return true;
    rule->summer = take_zone_time(&text, &behind) ? -behind : rule->standard + ZONE_HOUR;
    if (*text != ',')
        text = ",M3.2.0,M11.1.0"; /* as C libraries assume */
    return take_zone_date(&text, &rule->start) && take_zone_date(&text, &rule->end);
}

/* In days since 1970. Month 13 is the next January. */
static int64_t first_day_of_month(int64_t year, int64_t month)
{
    enum { MARCH_OF_YEAR_0 = -719468 };
    year -= month <= 2;
    int64_t months_since_march = (month + 9) % 12;
    return MARCH_OF_YEAR_0 + 365 * year + year / 4 - year / 100 + year / 400 +
           (153 * months_since_march + 2) / 5;
}

static int64_t day_of_zone_date(const struct wake_zone_date *date, int64_t year)
{
    enum { FIRST_OF_MARCH = 60 };
    if (date->form == 'J' && date->day >= FIRST_OF_MARCH)
        return first_day_of_month(year, 3) + date->day - FIRST_OF_MARCH;
    if (date->form != 'M')
        return first_day_of_month(year, 1) + date->day - (date->form == 'J');
    int64_t first = first_day_of_month(year, date->month);
    int64_t day = first + (date->day + 7 - (int64_t)wake_weekday((uint64_t)first)) % 7 +
                  INT64_C(7) * (date->week - 1);
    return day < first_day_of_month(year, date->month + 1) ? day : day - 7;
}

static int64_t time_of_zone_date(const struct wake_zone_date *date, int64_t year, int32_t offset)
{
    return day_of_zone_date(date, year) * WAKE_DAY_IN_SECONDS + date->second - offset;
}

int32_t wake_zone_rule_offset(const struct wake_zone_rule *rule, int64_t seconds_since_1970)
{
    int64_t now = seconds_since_1970, local = now + rule->standard;
    if (rule->summer == rule->standard || local < 0)
        return rule->standard;
    int64_t year = (int64_t)wake_date_of_day((uint64_t)local / WAKE_DAY_IN_SECONDS).year;
    int64_t start = time_of_zone_date(&rule->start, year, rule->standard);
    int64_t end = time_of_zone_date(&rule->end, year, rule->summer);
    bool is_summer = start < end ? now >= start && now < end : now >= start || now < end;
    return is_summer ? rule->summer : rule->standard;
}
