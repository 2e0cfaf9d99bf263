#include "tool/base/typed_time.h"

#include <ctype.h>
#include <string.h>

#include "tool/base/time_words.h"

static bool take_digits(const char **at, int least, int most, int *number)
{
    int count = 0;
    for (*number = 0; count < most && isdigit((unsigned char)**at); count++, ++*at)
        *number = *number * 10 + (**at - '0');
    return count >= least;
}

/* Its index, by its full name or its first three letters; or ABSENT. */
static int take_name(const char **at, const char *const *names, int count)
{
    for (int i = 0; i < count; i++) {
        char brief[4] = {names[i][0], names[i][1], names[i][2], '\0'};
        if (take_word(at, names[i]) || take_word(at, brief))
            return i;
    }
    return ABSENT;
}

static bool take_month(const char **at, struct typed_time *time)
{
    static const char *const names[] = {"january",   "february", "march",    "april",
                                        "may",       "june",     "july",     "august",
                                        "september", "october",  "november", "december"};
    return time->month == ABSENT && (time->month = take_name(at, names, 12)) != ABSENT;
}

static bool take_weekday(const char **at, struct typed_time *time)
{
    static const char *const names[] = {"sunday",   "monday", "tuesday", "wednesday",
                                        "thursday", "friday", "saturday"};
    if (time->weekday != ABSENT || time->has_day_word)
        return false;
    time->days_ahead = take_word(at, "last") ? -1 : take_word(at, "next");
    return (time->weekday = take_name(at, names, 7)) != ABSENT;
}

static bool take_day_word(const char **at, struct typed_time *time)
{
    static const char *const words[] = {"yesterday", "today", "tomorrow"};
    for (int i = 0; i < 3 && !time->has_day_word && time->weekday == ABSENT; i++) {
        if (take_word(at, words[i])) {
            time->days_ahead = i - 1;
            return time->has_day_word = true;
        }
    }
    return false;
}

/* As 2026-12-25, 26-12-25, 2026/12/25 or 20261225. */
static bool take_numeric_date(const char **at, struct typed_time *time)
{
    size_t digits = strspn(*at, "0123456789");
    bool is_packed = digits == 8;
    const char *between = is_packed ? "" : digits == 4 && (*at)[4] == '/' ? "/" : "-";
    int least = is_packed ? 2 : 1;
    if (time->month != ABSENT || time->day != ABSENT ||
        (!is_packed && digits != 2 && digits != 4) || !take_digits(at, 2, 4, &time->year) ||
        !take_exactly(at, between) || !take_digits(at, least, 2, &time->month) ||
        !take_exactly(at, between) || !take_digits(at, least, 2, &time->day) ||
        isdigit((unsigned char)**at))
        return false;
    time->year += digits == 2 ? (time->year < 69 ? 2000 : 1900) : 0;
    time->month = time->month ? time->month - 1 : 12;
    *at += (**at == 'T' || **at == 't') && isdigit((unsigned char)(*at)[1]);
    return true;
}

/* As 12/25/2026, where only one of the two numbers can be the month. */
static bool take_american_date(const char **at, struct typed_time *time)
{
    if (time->month != ABSENT || !take_digits(at, 1, 2, &time->month) || !take_exactly(at, "/") ||
        !take_digits(at, 1, 2, &time->day) || !take_exactly(at, "/") ||
        !take_digits(at, 4, 4, &time->year))
        return false;
    if (!time->month || time->month > 12 || (time->day <= 12 && time->day != time->month))
        time->fault = "the day and the month could be either way round; write it as 2026-12-25";
    time->month--;
    return true;
}

/* As 11:30, 11:30:42.5, 3pm or "03:05 PM". */
static bool take_time_of_day(const char **at, struct typed_time *time)
{
    if (time->hour != ABSENT)
        return false;
    if (take_word(at, "noon") || take_word(at, "midday"))
        return (time->hour = 12);
    if (take_word(at, "midnight"))
        return !(time->hour = 0);
    if (!take_digits(at, 1, 2, &time->hour))
        return false;
    bool has_minute = take_exactly(at, ":");
    if (has_minute && !take_digits(at, 2, 2, &time->minute))
        return false;
    if (has_minute && take_exactly(at, ":")) {
        if (!take_digits(at, 2, 2, &time->second))
            return false;
        time->fraction = wake_take_fraction(at);
    }
    if (isdigit((unsigned char)**at))
        return false;
    take_spaces(at);
    bool is_pm = take_word(at, "pm");
    if (!is_pm && !take_word(at, "am"))
        return has_minute;
    time->hour = time->hour < 1 || time->hour > 12 ? 24 : time->hour % 12 + (is_pm ? 12 : 0);
    return true;
}

/* Beside a month's name. */
static bool take_day_or_year(const char **at, struct typed_time *time)
{
    size_t digits = strspn(*at, "0123456789");
    int *part = digits == 4 ? &time->year : &time->day;
    return (digits <= 2 || digits == 4) && *part == ABSENT && take_digits(at, 1, 4, part);
}

static bool take_offset(const char **at, struct typed_time *time)
{
    int hours, minutes = 0;
    bool west = take_exactly(at, "-");
    if (time->has_offset || (!west && !take_exactly(at, "+")) || !take_digits(at, 1, 2, &hours))
        return false;
    if ((take_exactly(at, ":") || isdigit((unsigned char)**at)) && !take_digits(at, 2, 2, &minutes))
        return false;
    time->offset = (west ? -60 : 60) * (hours * 60 + minutes);
    return time->has_offset = hours < 24 && minutes < 60;
}

/* As CET or Asia/Tokyo. In Etc/GMT+3 the number is part of the name, and means 3 hours west. */
static bool take_zone_name(const char **at, struct typed_time *time)
{
    size_t length = 0;
    while (isalpha((unsigned char)(*at)[length]) || (length && (*at)[length] == '_') ||
           (length && strchr("/-", (*at)[length] ? (*at)[length] : ' ') &&
            isalpha((unsigned char)(*at)[length + 1])))
        length++;
    if (memchr(*at, '/', length))
        length += strspn(*at + length, "+-0123456789");
    if (!length || length >= sizeof time->zone || *time->zone)
        return false;
    memcpy(time->zone, *at, length);
    *at += length;
    return true;
}

static bool take_part(const char **at, struct typed_time *time)
{
    static bool (*const takers[])(const char **, struct typed_time *) = {
        take_numeric_date, take_american_date, take_time_of_day, take_day_or_year, take_month,
        take_weekday,      take_day_word,      take_offset,      take_zone_name};
    for (size_t i = 0; i < sizeof takers / sizeof *takers; i++) {
        struct typed_time tried = *time;
        const char *end = *at;
        if (takers[i](&end, &tried)) {
            *time = tried;
            *at = end + strspn(end, ", \t\r\n");
            return true;
        }
    }
    return false;
}

static bool is_complete(const struct typed_time *time)
{
    if (time->month != ABSENT)
        return time->day != ABSENT && !time->has_day_word && !time->days_ahead;
    return time->day == ABSENT && time->year == ABSENT &&
           (time->hour != ABSENT || time->has_day_word || time->weekday != ABSENT);
}

const char *typed_time_read(const char *text, struct typed_time *time)
{
    *time = (struct typed_time){
        .year = ABSENT, .month = ABSENT, .day = ABSENT, .weekday = ABSENT, .hour = ABSENT};
    while (*text)
        if (!take_part(&text, time))
            return time_form_unknown;
    return time->fault || is_complete(time) ? time->fault : time_form_unknown;
}
