/* The kernel's form of rule: pairs of keyword and value, then flags. Private to this folder. */
#ifndef WAKE_RULES_QUERY_H
#define WAKE_RULES_QUERY_H

#include "lib/rules/parser.h"

/* Whether the word is FILE:LINE, as `show` prints it. */
bool wake_is_place(struct wake_span word);

/* Appends a rule, or refuses and returns false. */
bool wake_parse_query(struct wake_parser *parser, const struct wake_phrase *phrase, bool has_flags);

#endif
