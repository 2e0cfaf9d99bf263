/* The pieces of a typed time. Each `take` moves `*at` past what it finds. */
#ifndef WAKE_TOOL_BASE_TIME_WORDS_H
#define WAKE_TOOL_BASE_TIME_WORDS_H

#include <stdbool.h>
#include <stdint.h>

#define SECOND_NS UINT64_C(1000000000)

extern const char time_form_unknown[];

bool take_exactly(const char **at, const char *text);
/* A whole word in any case, and the spaces after it. */
bool take_word(const char **at, const char *word);
void take_spaces(const char **at);
/* Saturates. */
bool take_whole(const char **at, uint64_t *number);
/* In billionths; 0 if there is none. */
uint64_t take_fraction(const char **at);
/* In nanoseconds; 0 for a word that is no unit. */
uint64_t take_unit(const char **at);
/* As "1h30m" or "1.5 hours". */
bool take_span(const char **at, uint64_t *ns);

/* count * unit + rest. Saturates. */
uint64_t scaled_sum(uint64_t count, uint64_t unit, uint64_t rest);

#endif
