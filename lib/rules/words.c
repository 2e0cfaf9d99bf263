#include "lib/rules/words.h"

static bool separates_words(char c)
{
    return c == ' ' || c == '\t' || c == '\r' || c == '\v' || c == '\f';
}

static bool separates_rules(char c)
{
    return c == ';' || c == '\n';
}

void wake_skip_blanks(struct wake_span *rest)
{
    while (rest->start < rest->end && separates_words(*rest->start))
        rest->start++;
}

struct wake_span wake_plain_word_at(struct wake_span rest)
{
    const char *end = rest.start;
    while (end < rest.end && !separates_words(*end) && !separates_rules(*end))
        end++;
    return (struct wake_span){rest.start, end};
}

/* U+2018 to U+201F, which editors and web pages put in the place of ' and ". */
static bool starts_with_curly_quote(struct wake_span word)
{
    return wake_span_length(word) >= 3 && memcmp(word.start, "\xe2\x80", 2) == 0 &&
           ((unsigned char)word.start[2] & 0xf8) == 0x98;
}

static void skip_blanks_and_comment(struct wake_span *rest)
{
    wake_skip_blanks(rest);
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
        for (; quote < end; quote++)
            if (starts_with_curly_quote((struct wake_span){quote, end}))
                return WAKE_TOKEN_CURLY_QUOTE;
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

    *word = wake_plain_word_at(*rest);
    rest->start = word->end;
    return starts_with_curly_quote(*word) ? WAKE_TOKEN_CURLY_QUOTE : WAKE_TOKEN_WORD;
}

const char *wake_token_problem(enum wake_token fault)
{
    return fault == WAKE_TOKEN_CURLY_QUOTE ? "curly quote in" : "unclosed quote in";
}

const char *wake_token_remedy(enum wake_token fault)
{
    return fault == WAKE_TOKEN_CURLY_QUOTE ? "use the straight quotes \" or '"
                                           : "close it on the same line";
}

static unsigned rule_digit(char c)
{
    if (c >= '0' && c <= '9')
        return (unsigned)(c - '0');
    c |= 'a' - 'A';
    return c >= 'a' && c <= 'f' ? (unsigned)(c - 'a' + 10) : UINT8_MAX;
}

bool wake_span_to_integer(struct wake_span span, uint64_t *number)
{
    bool is_hex = wake_span_length(span) >= 2 &&
                  wake_span_is((struct wake_span){span.start, span.start + 2}, "0x");
    unsigned base = is_hex ? 16 : 10;
    span.start += is_hex ? 2 : 0;
    *number = 0;
    for (const char *c = span.start; c < span.end; c++)
        if (rule_digit(*c) >= base || __builtin_mul_overflow(*number, base, number) ||
            __builtin_add_overflow(*number, rule_digit(*c), number))
            return false;
    return span.start < span.end;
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
