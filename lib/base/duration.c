#include "lib/base/duration.h"

#include <string.h>

#include "lib/os/clock.h"

static bool is_duration_digit(char c)
{
    return c >= '0' && c <= '9';
}

static uint64_t saturated_sum(uint64_t count, uint64_t unit, uint64_t rest)
{
    uint64_t sum;
    if (__builtin_mul_overflow(count, unit, &sum) || __builtin_add_overflow(sum, rest, &sum))
        return UINT64_MAX;
    return sum;
}

/* In billionths; 0 if there is none. */
static uint64_t take_duration_fraction(const char **at)
{
    uint64_t fraction = 0;
    if ((**at != '.' && **at != ',') || !is_duration_digit((*at)[1]))
        return 0;
    ++*at;
    for (uint64_t weight = WAKE_NS_PER_S / 10; is_duration_digit(**at); ++*at, weight /= 10)
        fraction += weight * (uint64_t)(**at - '0');
    return fraction;
}

/* In nanoseconds; 0 for a word that is no unit. */
static uint64_t take_duration_unit(const char **at)
{
    static const struct {
        const char *names[5];
        uint64_t ns;
    } units[] = {
        {{"ns"}, 1},
        {{"us"}, 1000},
        {{"ms"}, WAKE_NS_PER_MS},
        {{"s", "sec", "second", "seconds"}, WAKE_NS_PER_S},
        {{"m", "min", "minute", "minutes"}, 60 * WAKE_NS_PER_S},
        {{"h", "hour", "hours"}, 3600 * WAKE_NS_PER_S},
        {{"d", "day", "days"}, 86400 * WAKE_NS_PER_S},
        {{"w", "week", "weeks"}, 604800 * WAKE_NS_PER_S},
    };
    size_t length = strspn(*at, "abcdefghijklmnopqrstuvwxyz");
    for (size_t unit = 0; unit < sizeof units / sizeof *units; unit++) {
        for (const char *const *name = units[unit].names; *name; name++) {
            if (strlen(*name) == length && memcmp(*name, *at, length) == 0) {
                *at += length;
                return units[unit].ns;
            }
        }
    }
    return 0;
}

bool wake_take_duration(const char **at, uint64_t *ns)
{
    *ns = 0;
    do {
        uint64_t whole = 0;
        if (!is_duration_digit(**at))
            return false;
        for (; is_duration_digit(**at); ++*at)
            whole = saturated_sum(whole, 10, (uint64_t)(**at - '0'));
        uint64_t fraction = take_duration_fraction(at);
        *at += **at == ' ';
        uint64_t unit = take_duration_unit(at);
        if (!unit)
            return false;
        uint64_t part = unit < WAKE_NS_PER_S ? fraction * unit / WAKE_NS_PER_S
                                             : fraction * (unit / WAKE_NS_PER_S);
        *ns = saturated_sum(whole, unit, saturated_sum(1, part, *ns));
        *at += **at == ' ';
    } while (is_duration_digit(**at));
    return true;
}
