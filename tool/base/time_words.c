#include "tool/base/time_words.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

const char time_form_unknown[] = "give a time as '2026-12-25 11:30', as 11:30, as yesterday, as "
                                 "@SECONDS since 1970, or as an age such as 5m";

bool take_exactly(const char **at, const char *text)
{
    size_t length = strlen(text);
    if (strncmp(*at, text, length) != 0)
        return false;
    *at += length;
    return true;
}

void take_spaces(const char **at)
{
    *at += strspn(*at, " \t\r\n");
}

bool take_word(const char **at, const char *word)
{
    size_t length = strlen(word);
    if (strncasecmp(*at, word, length) != 0 || isalpha((unsigned char)(*at)[length]))
        return false;
    *at += length;
    take_spaces(at);
    return true;
}

uint64_t scaled_sum(uint64_t count, uint64_t unit, uint64_t rest)
{
    uint64_t sum;
    if (__builtin_mul_overflow(count, unit, &sum) || __builtin_add_overflow(sum, rest, &sum))
        return UINT64_MAX;
    return sum;
}

bool take_whole(const char **at, uint64_t *number)
{
    const char *start = *at;
    for (*number = 0; isdigit((unsigned char)**at); ++*at)
        *number = scaled_sum(*number, 10, (uint64_t)(**at - '0'));
    return *at != start;
}

uint64_t take_fraction(const char **at)
{
    uint64_t fraction = 0;
    if ((**at != '.' && **at != ',') || !isdigit((unsigned char)(*at)[1]))
        return 0;
    ++*at;
    for (uint64_t weight = SECOND_NS / 10; isdigit((unsigned char)**at); ++*at, weight /= 10)
        fraction += weight * (uint64_t)(**at - '0');
    return fraction;
}

uint64_t take_unit(const char **at)
{
    enum { NAMES = 5 };
    /* A month and a year are as long as systemd has them. */
    static const struct {
        const char *names[NAMES];
        uint64_t ns;
    } units[] = {
        {{"ns", "nsec"}, 1},
        {{"us", "usec", "\u00b5s", "\u03bcs"}, 1000},
        {{"ms", "msec"}, 1000000},
        {{"s", "sec", "secs", "second", "seconds"}, SECOND_NS},
        {{"m", "min", "mins", "minute", "minutes"}, 60 * SECOND_NS},
        {{"h", "hr", "hrs", "hour", "hours"}, 3600 * SECOND_NS},
        {{"d", "day", "days"}, 86400 * SECOND_NS},
        {{"w", "week", "weeks"}, 7 * 86400 * SECOND_NS},
        {{"month", "months"}, 2629800 * SECOND_NS},
        {{"y", "year", "years"}, 31557600 * SECOND_NS},
    };
    /* It is a month to journalctl, and as likely to be meant as a minute. */
    if (**at == 'M' && !isalpha((unsigned char)(*at)[1]))
        return 0;
    for (size_t unit = 0; unit < sizeof units / sizeof *units; unit++)
        for (size_t i = 0; i < NAMES && units[unit].names[i]; i++)
            if (take_word(at, units[unit].names[i]))
                return units[unit].ns;
    return 0;
}

bool take_span(const char **at, uint64_t *ns)
{
    *ns = 0;
    do {
        uint64_t whole;
        if (!take_whole(at, &whole))
            return false;
        uint64_t fraction = take_fraction(at);
        take_spaces(at);
        uint64_t unit = take_unit(at);
        if (!unit)
            return false;
        uint64_t part =
            unit < SECOND_NS ? fraction * unit / SECOND_NS : fraction * (unit / SECOND_NS);
        *ns = scaled_sum(whole, unit, scaled_sum(1, part, *ns));
    } while (isdigit((unsigned char)**at));
    return true;
}
