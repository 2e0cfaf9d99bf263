/* The pieces of a typed time. Each `take` moves `*at` past what it finds. */
#ifndef WAKE_TOOL_BASE_TIME_WORDS_H
#define WAKE_TOOL_BASE_TIME_WORDS_H

#include "lib/base/duration.h"

extern const char time_form_unknown[];

bool take_exactly(const char **at, const char *text);
/* A whole word in any case, and the spaces after it. */
bool take_word(const char **at, const char *word);
void take_spaces(const char **at);

#endif
