/* Splits a batch into rules, and a rule into words. */
#ifndef WAKE_RULES_WORDS_H
#define WAKE_RULES_WORDS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* A stretch of the batch. A word leaves out its quotes. */
struct wake_span {
    const char *start, *end;
};

enum wake_token {
    WAKE_TOKEN_WORD,
    WAKE_TOKEN_END_OF_RULE,
    WAKE_TOKEN_UNCLOSED_QUOTE, /* these two are faults */
    WAKE_TOKEN_CURLY_QUOTE,
};

/* Takes the next word off the front of `rest`, or else whatever ends the rule. */
enum wake_token wake_take_word(struct wake_span *rest, struct wake_span *word);
const char *wake_token_problem(enum wake_token fault);
const char *wake_token_remedy(enum wake_token fault);

void wake_skip_blanks(struct wake_span *rest);
/* The front of `rest`, up to a blank or the end of the rule. Quotes mean nothing here. */
struct wake_span wake_plain_word_at(struct wake_span rest);

static inline struct wake_span wake_span_of(const char *text)
{
    return (struct wake_span){text, text + strlen(text)};
}

static inline size_t wake_span_length(struct wake_span span)
{
    return (size_t)(span.end - span.start);
}

/* Whether it spells `lower`, in any letter case. */
bool wake_span_is(struct wake_span span, const char *lower);
/* Reads decimal digits, or hexadecimal ones after 0x. */
bool wake_span_to_integer(struct wake_span span, uint64_t *number);
/* Divides it at the first `separator`. With none, `before` is all of it and `after` is empty. */
bool wake_span_split(struct wake_span span, char separator, struct wake_span *before,
                     struct wake_span *after);

#endif
