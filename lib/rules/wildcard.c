/* The patterns that file, func and module take. */
#include "lib/rules/rules.h"

bool wake_wildcard_match(const char *pattern, const char *text)
{
    /* Only the latest star ever needs to take more: whatever an earlier one could, it can too. */
    const char *after_star = NULL, *star_end = NULL;
    while (*text) {
        if (*pattern == '*') {
            after_star = ++pattern;
            star_end = text;
        } else if (*pattern == '?' || *pattern == *text) {
            pattern++;
            text++;
        } else if (after_star) {
            pattern = after_star;
            text = ++star_end;
        } else {
            return false;
        }
    }
    while (*pattern == '*')
        pattern++;
    return !*pattern;
}
