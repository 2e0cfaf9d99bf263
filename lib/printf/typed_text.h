/* A piece of a setting as a person typed it: space around it and its case do not count. */
#ifndef WAKE_PRINTF_TYPED_TEXT_H
#define WAKE_PRINTF_TYPED_TEXT_H

#include <stdbool.h>
#include <string.h>

struct wake_typed_text {
    const char *start;
    size_t length;
};

static inline struct wake_typed_text wake_typed_between(const char *start, const char *end)
{
    while (start < end && strchr(" \t\r\n", *start))
        start++;
    while (start < end && strchr(" \t\r\n", end[-1]))
        end--;
    return (struct wake_typed_text){start, (size_t)(end - start)};
}

/* `word` is in lower case. */
static inline bool wake_typed_is(struct wake_typed_text text, const char *word)
{
    for (size_t i = 0; i < text.length; i++) {
        char c = text.start[i];
        if ((c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c) != word[i])
            return false;
    }
    return !word[text.length];
}

#endif
