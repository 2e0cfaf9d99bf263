#include "lib/printf/calendar.h"

#include "lib/os/clock.h"
#include "lib/printf/number.h"

struct zoned_time {
    uint64_t ns, days, second_of_day;
    struct wake_date date;
    int32_t offset;
};

static void add_time_number(struct wake_buffer *out, uint64_t value, int digits, const char *after)
{
    wake_add_integer(out, value, 'u', &(struct wake_format_spec){.precision = digits});
    wake_buffer_add_text(out, after);
}

static void add_zone_offset(struct wake_buffer *out, int32_t offset, const char *between)
{
    uint32_t minutes = (uint32_t)(offset < 0 ? -offset : offset) / 60;
    wake_buffer_add_char(out, offset < 0 ? '-' : '+');
    add_time_number(out, minutes / 60, 2, between);
    add_time_number(out, minutes % 60, 2, "");
}

static void add_second_fraction(struct wake_buffer *out, uint64_t ns, int digits)
{
    uint64_t fraction = ns % WAKE_NS_PER_S;
    for (int dropped = digits; dropped < 9; dropped++)
        fraction /= 10;
    add_time_number(out, fraction, digits, "");
}

static bool add_time_part(struct wake_buffer *out, char letter, const struct zoned_time *time)
{
    static const char months[] = "JanFebMarAprMayJunJulAugSepOctNovDec";
    static const char weekdays[] = "SunMonTueWedThuFriSat";
    static const char letters[] = "YymdHMS";
    const uint64_t second = time->second_of_day;
    const uint64_t numbers[] = {time->date.year, time->date.year % 100, time->date.month,
                                time->date.day,  second / 3600,         second / 60 % 60,
                                second % 60};
    const char *numeric = memchr(letters, letter, sizeof letters - 1);
    if (numeric) {
        add_time_number(out, numbers[numeric - letters], 2, "");
        return true;
    }
    switch (letter) {
    case 'F':
        add_time_number(out, time->date.year, 4, "-");
        add_time_number(out, time->date.month, 2, "-");
        add_time_number(out, time->date.day, 2, "");
        return true;
    case 'T':
        add_time_number(out, second / 3600, 2, ":");
        add_time_number(out, second / 60 % 60, 2, ":");
        add_time_number(out, second % 60, 2, "");
        return true;
    case 'e':
        wake_add_repeated(out, ' ', time->date.day < 10);
        wake_add_decimal(out, time->date.day);
        return true;
    case 'b':
        wake_buffer_add(out, months + 3 * (time->date.month - 1), 3);
        return true;
    case 'a':
        wake_buffer_add(out, weekdays + (size_t)3 * wake_weekday(time->days), 3);
        return true;
    case 's':
        wake_add_decimal(out, time->ns / WAKE_NS_PER_S);
        return true;
    case 'N':
        add_second_fraction(out, time->ns, 9);
        return true;
    case 'z':
        add_zone_offset(out, time->offset, "");
        return true;
    case '%':
        wake_buffer_add_char(out, '%');
        return true;
    default:
        return false;
    }
}

/* Returns the length of the conversion that follows a %; 0 if it is not known. */
static size_t add_time_conversion(struct wake_buffer *out, const char *text, size_t length,
                                  const struct zoned_time *time)
{
    if (length > 1 && text[0] >= '1' && text[0] <= '9' && text[1] == 'N')
        add_second_fraction(out, time->ns, text[0] - '0');
    else if (length > 1 && text[0] == ':' && text[1] == 'z')
        add_zone_offset(out, time->offset, ":");
    else
        return length && add_time_part(out, text[0], time);
    return 2;
}

bool wake_add_time_as(struct wake_buffer *out, const char *pattern, size_t length, uint64_t ns,
                      int32_t offset)
{
    int64_t seconds = (int64_t)(ns / WAKE_NS_PER_S);
    offset = seconds + offset < 0 ? 0 : offset;
    uint64_t local = (uint64_t)(seconds + offset), days = local / WAKE_DAY_IN_SECONDS;
    struct zoned_time time = {ns, days, local % WAKE_DAY_IN_SECONDS, wake_date_of_day(days),
                              offset};
    for (size_t at = 0; at < length;) {
        char c = pattern[at++];
        if (c != '%') {
            wake_buffer_add_char(out, c);
            continue;
        }
        size_t used = add_time_conversion(out, pattern + at, length - at, &time);
        if (!used)
            return false;
        at += used;
    }
    return true;
}
