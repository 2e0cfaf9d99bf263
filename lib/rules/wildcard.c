/* The patterns that file, func, module and conditions take. */
#include "lib/rules/rules.h"

/* A text with no `end` is terminated. */
static inline bool has_more_bytes(const char *at, const char *end, bool has_end)
{
    return has_end ? at < end : *at != '\0';
}

__attribute__((always_inline)) static inline bool
match_wildcards(struct wake_span pattern, struct wake_span text, bool has_end)
{
    /* Only the latest star ever needs to take more: whatever an earlier one could, it can too. */
    const char *after_star = NULL, *star_end = NULL;
    while (has_more_bytes(text.start, text.end, has_end)) {
        bool is_left = has_more_bytes(pattern.start, pattern.end, has_end);
        if (is_left && *pattern.start == '*') {
            after_star = ++pattern.start;
            star_end = text.start;
        } else if (is_left && (*pattern.start == '?' || *pattern.start == *text.start)) {
            pattern.start++;
            text.start++;
        } else if (after_star) {
            pattern.start = after_star;
            text.start = ++star_end;
        } else {
            return false;
        }
    }
    while (has_more_bytes(pattern.start, pattern.end, has_end) && *pattern.start == '*')
        pattern.start++;
    return !has_more_bytes(pattern.start, pattern.end, has_end);
}

bool wake_wildcard_match(const char *pattern, const char *text)
{
    return match_wildcards((struct wake_span){pattern, NULL}, (struct wake_span){text, NULL},
                           false);
}

bool wake_wildcard_match_span(struct wake_span pattern, struct wake_span text)
{
    return match_wildcards(pattern, text, true);
}
