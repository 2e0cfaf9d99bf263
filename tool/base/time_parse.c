#include "tool/base/time_parse.h"

#include <ctype.h>
#include <stdbool.h>
#include <string.h>
#include <time.h>

#define SECOND UINT64_C(1000000000)

static const char unknown_form[] =
    "give a time as 2026-12-25T11:30:42Z, as @SECONDS since 1970, or as an age such as 5m";
static const char out_of_range[] = "it is out of range";

static bool take(const char **at, const char *word)
{
    size_t length = strlen(word);
    if (strncmp(*at, word, length) != 0)
        return false;
    *at += length;
    return true;
}

static bool take_digits(const char **at, int count, int *number)
{
    for (*number = 0; count > 0 && isdigit((unsigned char)**at); count--, ++*at)
        *number = *number * 10 + (**at - '0');
    return count == 0;
}

/* Saturates. */
static uint64_t scaled_sum(uint64_t count, uint64_t unit, uint64_t rest)
{
    uint64_t sum;
    if (__builtin_mul_overflow(count, unit, &sum) || __builtin_add_overflow(sum, rest, &sum))
        return UINT64_MAX;
    return sum;
}

static bool take_whole(const char **at, uint64_t *number)
{
    const char *start = *at;
    for (*number = 0; isdigit((unsigned char)**at); ++*at)
        *number = scaled_sum(*number, 10, (uint64_t)(**at - '0'));
    return *at != start;
}

/* In billionths; 0 if there is none. */
static uint64_t take_fraction(const char **at)
{
    uint64_t fraction = 0;
    if ((**at != '.' && **at != ',') || !isdigit((unsigned char)(*at)[1]))
        return 0;
    ++*at;
    for (uint64_t weight = SECOND / 10; isdigit((unsigned char)**at); ++*at, weight /= 10)
        fraction += weight * (uint64_t)(**at - '0');
    return fraction;
}

/* In nanoseconds; 0 for a word that is no unit. */
static uint64_t take_unit(const char **at)
{
    static const struct {
        const char *names[4];
        uint64_t ns;
    } units[] = {
        {{"ns"}, 1},
        {{"us"}, 1000},
        {{"ms"}, 1000000},
        {{"s", "sec", "second", "seconds"}, SECOND},
        {{"m", "min", "minute", "minutes"}, 60 * SECOND},
        {{"h", "hour", "hours"}, 3600 * SECOND},
        {{"d", "day", "days"}, 86400 * SECOND},
        {{"w", "week", "weeks"}, 7 * 86400 * SECOND},
    };
    for (size_t unit = 0; unit < sizeof units / sizeof *units; unit++) {
        for (size_t i = 0; i < 4 && units[unit].names[i]; i++) {
            const char *end = *at;
            if (take(&end, units[unit].names[i]) && !isalpha((unsigned char)*end)) {
                *at = end;
                return units[unit].ns;
            }
        }
    }
    return 0;
}

/* As "1h30m" or "1.5 hours". */
static bool take_span(const char **at, uint64_t *ns)
{
    *ns = 0;
    do {
        uint64_t whole;
        if (!take_whole(at, &whole))
            return false;
        uint64_t fraction = take_fraction(at);
        take(at, " ");
        uint64_t unit = take_unit(at);
        if (!unit)
            return false;
        uint64_t part = unit < SECOND ? fraction * unit / SECOND : fraction * (unit / SECOND);
        *ns = scaled_sum(whole, unit, scaled_sum(1, part, *ns));
        take(at, " ");
    } while (isdigit((unsigned char)**at));
    return true;
}

bool duration_parse(const char *text, uint64_t *ns)
{
    return take_span(&text, ns) && !*text;
}

static const char *parse_relative(const char *at, uint64_t now_ns, uint64_t *ns)
{
    uint64_t span;
    bool ahead = take(&at, "+");
    if (!ahead)
        take(&at, "-");
    if (!take_span(&at, &span) || (*at && (ahead || strcmp(at, "ago") != 0)))
        return unknown_form;
    if (ahead)
        *ns = scaled_sum(1, span, now_ns);
    else
        *ns = span < now_ns ? now_ns - span : 0;
    return NULL;
}

static const char *parse_epoch(const char *at, uint64_t *ns)
{
    uint64_t seconds;
    if (!take_whole(&at, &seconds))
        return unknown_form;
    *ns = scaled_sum(seconds, SECOND, take_fraction(&at));
    if (*at)
        return unknown_form;
    return *ns == UINT64_MAX ? out_of_range : NULL;
}

static bool take_date(const char **at, struct tm *date)
{
    bool taken = take_digits(at, 4, &date->tm_year) && take(at, "-") &&
                 take_digits(at, 2, &date->tm_mon) && take(at, "-") &&
                 take_digits(at, 2, &date->tm_mday);
    date->tm_year -= 1900;
    date->tm_mon -= 1;
    return taken;
}

/* True also if there is none. */
static bool take_time_of_day(const char **at, struct tm *date, uint64_t *fraction)
{
    if (!**at || !strchr("Tt ", **at) || !isdigit((unsigned char)(*at)[1]))
        return true;
    ++*at;
    if (!take_digits(at, 2, &date->tm_hour) || !take(at, ":") || !take_digits(at, 2, &date->tm_min))
        return false;
    if (!take(at, ":"))
        return true;
    bool taken = take_digits(at, 2, &date->tm_sec);
    *fraction = take_fraction(at);
    return taken;
}

/* In seconds east of Greenwich. */
static bool take_zone(const char **at, int *offset)
{
    take(at, " ");
    if (take(at, "Z") || take(at, "z") || take(at, "UTC"))
        return true;
    int hours, minutes = 0;
    bool west = take(at, "-");
    if ((!west && !take(at, "+")) || !take_digits(at, 2, &hours))
        return false;
    if ((take(at, ":") || **at) && !take_digits(at, 2, &minutes))
        return false;
    *offset = (west ? -60 : 60) * (hours * 60 + minutes);
    return hours < 24 && minutes < 60;
}

static bool local_time_is_utc(time_t when)
{
    struct tm local;
    tzset();
    return localtime_r(&when, &local) && local.tm_gmtoff == 0;
}

static const char *parse_calendar(const char *at, struct tm *typed, uint64_t *ns)
{
    uint64_t fraction = 0;
    int offset = 0;
    if (!take_time_of_day(&at, typed, &fraction))
        return unknown_form;
    bool has_zone = *at;
    if (has_zone && (!take_zone(&at, &offset) || *at))
        return unknown_form;
    struct tm real = *typed;
    time_t seconds = timegm(&real) - offset;
    if (real.tm_mon != typed->tm_mon || real.tm_mday != typed->tm_mday ||
        real.tm_hour != typed->tm_hour || real.tm_min != typed->tm_min)
        return "there is no such date or time";
    if (!has_zone && !local_time_is_utc(seconds))
        return "it could be UTC or local time; end it with Z or an offset such as +01:00";
    *ns = seconds < 0 ? 0 : scaled_sum((uint64_t)seconds, SECOND, fraction);
    return NULL;
}

const char *time_parse(const char *text, uint64_t now_ns, uint64_t *ns)
{
    enum { DIGITS_OF_SECONDS = 10, DIGITS_OF_NS = 19 }; /* since 1970, from 2001 to 2286 */
    if (strcmp(text, "now") == 0) {
        *ns = now_ns;
        return NULL;
    }
    if (*text == '@')
        return parse_epoch(text + 1, ns);
    const char *at = text;
    bool is_number = take_whole(&at, ns);
    if (at - text == DIGITS_OF_SECONDS && !parse_epoch(text, ns))
        return NULL;
    if (is_number && !*at)
        return at - text == DIGITS_OF_NS
                   ? NULL
                   : "a number needs a unit, as in 30s, or an @ for seconds since 1970";
    struct tm date = {0};
    at = text;
    return take_date(&at, &date) ? parse_calendar(at, &date, ns) : parse_relative(text, now_ns, ns);
}
