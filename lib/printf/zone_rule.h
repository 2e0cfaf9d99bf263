/* A zone as POSIX spells it in TZ, such as CET-1CEST,M3.5.0,M10.5.0/3. Zone files end with one. */
#ifndef WAKE_PRINTF_ZONE_RULE_H
#define WAKE_PRINTF_ZONE_RULE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* When in a year the clocks change. */
struct wake_zone_date {
    char form; /* 'M' for a weekday of a month, 'J' for a day that ignores leap years, or 0 */
    int32_t month, week, day;
    int32_t second; /* of that day, on the clock before the change */
};

struct wake_zone_rule {
    int32_t standard, summer; /* seconds ahead of UTC */
    struct wake_zone_date start, end;
};

/* The text ends at a terminator or a newline. */
bool wake_zone_rule_parse(struct wake_zone_rule *rule, const char *text);
int32_t wake_zone_rule_offset(const struct wake_zone_rule *rule, int64_t seconds_since_1970);

#endif
