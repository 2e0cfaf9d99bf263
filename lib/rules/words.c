#include "lib/rules/words.h"

#include <string.h>

static bool separates_words(char c)
{
    return c == ' ' || c == '\t' || c == '\r' || c == '\v' || c == '\f';
}

static bool separates_rules(char c)
{
    return c == ';' || c == '\n';
}

static void skip_blanks_and_comment(struct wake_span *rest)
{
    while (rest->start < rest->end && separates_words(*rest->start))
        rest->start++;
    if (rest->start < rest->end && *rest->start == '#')
        while (rest->start < rest->end && *rest->start != '\n')
            rest->start++;
}

/* As in the kernel, a quote counts only at the start of a word, and nothing escapes it. */
static enum wake_token take_quoted_word(struct wake_span *rest, struct wake_span *word)
{
    const char *quote = rest->start, *end = quote + 1;
    while (end < rest->end && *end != *quote && *end != '\n')
        end++;
    if (end == rest->end || *end != *quote) {
        *word = (struct wake_span){quote, end};
        rest->start = end;
        return WAKE_TOKEN_UNCLOSED_QUOTE;
    }
    *word = (struct wake_span){quote + 1, end};
    rest->start = end + 1;
    return WAKE_TOKEN_WORD;
}

enum wake_token wake_take_word(struct wake_span *rest, struct wake_span *word)
{
    skip_blanks_and_comment(rest);
    if (rest->start == rest->end)
        return WAKE_TOKEN_END_OF_RULE;
    if (separates_rules(*rest->start)) {
        rest->start++;
        return WAKE_TOKEN_END_OF_RULE;
    }
    if (*rest->start == '"' || *rest->start == '\'')
        return take_quoted_word(rest, word);

    const char *end = rest->start;
    while (end < rest->end && !separates_words(*end) && !separates_rules(*end))
        end++;
    *word = (struct wake_span){rest->start, end};
    rest->start = end;
    return WAKE_TOKEN_WORD;
}

bool wake_span_is(struct wake_span span, const char *lower)
{
    for (const char *c = span.start; c < span.end; c++, lower++)
        if (!*lower || (*c >= 'A' && *c <= 'Z' ? *c - 'A' + 'a' : *c) != *lower)
            return false;
    return !*lower;
}

bool wake_span_split(struct wake_span span, char separator, struct wake_span *before,
                     struct wake_span *after)
{
    const char *found = memchr(span.start, separator, wake_span_length(span));
    *before = (struct wake_span){span.start, found ? found : span.end};
    *after = (struct wake_span){found ? found + 1 : span.end, span.end};
    return found != NULL;
}
