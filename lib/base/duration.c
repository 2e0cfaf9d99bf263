#include "lib/base/duration.h"

#include <string.h>

#include "lib/os/clock.h"

static const char duration_spaces[] = " \t\r\n";

static bool is_duration_digit(char c)
{
    return c >= '0' && c <= '9';
}

uint64_t wake_scaled_sum(uint64_t count, uint64_t unit, uint64_t rest)
{
    uint64_t sum;
    if (__builtin_mul_overflow(count, unit, &sum) || __builtin_add_overflow(sum, rest, &sum))
        return UINT64_MAX;
    return sum;
}

bool wake_take_whole(const char **at, uint64_t *number)
{
    const char *start = *at;
    for (*number = 0; is_duration_digit(**at); ++*at)
        *number = wake_scaled_sum(*number, 10, (uint64_t)(**at - '0'));
    return *at != start;
}

uint64_t wake_take_fraction(const char **at)
{
    uint64_t fraction = 0;
    if ((**at != '.' && **at != ',') || !is_duration_digit((*at)[1]))
        return 0;
    ++*at;
    for (uint64_t weight = WAKE_NS_PER_S / 10; is_duration_digit(**at); ++*at, weight /= 10)
        fraction += weight * (uint64_t)(**at - '0');
    return fraction;
}

static bool is_unit_letter(char c)
{
    return (c | 0x20) >= 'a' && (c | 0x20) <= 'z';
}

/* In any case, whatever the locale. */
static bool take_unit_name(const char **at, const char *name)
{
    const char *next = *at;
    for (; *name; name++, next++)
        if (*name != (is_unit_letter(*next) ? *next | 0x20 : *next))
            return false;
    if (is_unit_letter(*next))
        return false;
    *at = next + strspn(next, duration_spaces);
    return true;
}

uint64_t wake_take_unit(const char **at)
{
    /* A month and a year are as long as systemd has them. */
    static const struct {
        char names[6][8];
        uint64_t ns;
    } units[] = {
        {{"ns", "nsec"}, 1},
        {{"us", "usec", "\xc2\xb5s", "\xce\xbcs"}, 1000},
        {{"ms", "msec"}, WAKE_NS_PER_MS},
        {{"s", "sec", "secs", "second", "seconds"}, WAKE_NS_PER_S},
        {{"m", "min", "mins", "minute", "minutes"}, 60 * WAKE_NS_PER_S},
        {{"h", "hr", "hrs", "hour", "hours"}, 3600 * WAKE_NS_PER_S},
        {{"d", "day", "days"}, 86400 * WAKE_NS_PER_S},
        {{"w", "week", "weeks"}, 604800 * WAKE_NS_PER_S},
        {{"month", "months"}, 2629800 * WAKE_NS_PER_S},
        {{"y", "year", "years"}, 31557600 * WAKE_NS_PER_S},
    };
    /* It is a month to journalctl, and as likely to be meant as a minute. */
    if (**at == 'M' && !is_unit_letter((*at)[1]))
        return 0;
    for (size_t unit = 0; unit < sizeof units / sizeof *units; unit++)
        for (size_t i = 0; *units[unit].names[i]; i++)
            if (take_unit_name(at, units[unit].names[i]))
                return units[unit].ns;
    return 0;
}

bool wake_take_duration(const char **at, uint64_t *ns)
{
    *ns = 0;
    do {
        uint64_t whole = 0;
        if (!wake_take_whole(at, &whole))
            return false;
        uint64_t fraction = wake_take_fraction(at);
        *at += strspn(*at, duration_spaces);
        uint64_t unit = wake_take_unit(at);
        if (!unit)
            return false;
        uint64_t part = unit < WAKE_NS_PER_S ? fraction * unit / WAKE_NS_PER_S
                                             : fraction * (unit / WAKE_NS_PER_S);
        *ns = wake_scaled_sum(whole, unit, wake_scaled_sum(1, part, *ns));
    } while (is_duration_digit(**at));
    return true;
}
