#include "tool/base/time_parse.h"

#include <stddef.h>

#include "lib/os/clock.h"
#include "tool/base/time_words.h"
#include "tool/base/typed_time.h"

bool duration_parse(const char *text, uint64_t *ns)
{
    take_spaces(&text);
    return wake_take_duration(&text, ns) && !*text;
}

/* As "5m", "-5 min", "5 min ago", "+5m", "5m left", "last week" or "now - 1 hour". */
static bool parse_relative(const char *at, uint64_t now_ns, uint64_t *ns)
{
    uint64_t span = 0;
    bool is_now = take_word(&at, "now");
    bool ahead = take_exactly(&at, "+"), has_sign = ahead || take_exactly(&at, "-");
    take_spaces(&at);
    if (!has_sign && !is_now && ((ahead = take_word(&at, "next")) || take_word(&at, "last"))) {
        if (!(span = wake_take_unit(&at)))
            return false;
    } else if ((has_sign || !is_now) && !wake_take_duration(&at, &span)) {
        return false;
    } else if (!has_sign && !is_now && !take_word(&at, "ago")) {
        ahead = take_word(&at, "left");
    }
    if (ahead)
        *ns = wake_scaled_sum(1, span, now_ns);
    else
        *ns = span < now_ns ? now_ns - span : 0;
    return !*at;
}

static const char *parse_epoch(const char *at, uint64_t *ns)
{
    uint64_t seconds;
    if (!wake_take_whole(&at, &seconds))
        return time_form_unknown;
    *ns = wake_scaled_sum(seconds, WAKE_NS_PER_S, wake_take_fraction(&at));
    take_spaces(&at);
    if (*at)
        return time_form_unknown;
    return *ns == UINT64_MAX ? "it is out of range" : NULL;
}

const char *time_parse(const char *text, uint64_t now_ns, uint64_t *ns)
{
    /* Seconds and nanoseconds since 1970 have these lengths from 2001 to 2286. */
    enum { DIGITS_OF_DATE = 8, DIGITS_OF_SECONDS = 10, DIGITS_OF_NS = 19 };
    take_spaces(&text);
    if (*text == '@')
        return parse_epoch(text + 1, ns);
    const char *at = text;
    bool is_number = wake_take_whole(&at, ns);
    ptrdiff_t digits = at - text;
    if (digits == DIGITS_OF_SECONDS && !parse_epoch(text, ns))
        return NULL;
    take_spaces(&at);
    if (is_number && !*at && digits != DIGITS_OF_DATE)
        return digits == DIGITS_OF_NS
                   ? NULL
                   : "a number needs a unit, as in 30s, or an @ for seconds since 1970";
    if (parse_relative(text, now_ns, ns))
        return NULL;
    struct typed_time time;
    const char *fault = typed_time_read(text, &time);
    return fault ? fault : typed_time_find(&time, now_ns, ns);
}
