/* The words that any form of rule may have: if, limit, for and reset. Private to this folder. */
#ifndef WAKE_RULES_TERMS_H
#define WAKE_RULES_TERMS_H

#include "lib/rules/parser.h"

struct wake_terms {
    uint32_t conditions;
    uint32_t limit, period_ms;
    uint64_t deadline;
    bool reset;
    struct wake_span first_effect; /* the first of limit, for and reset; a selector takes none */
};

bool wake_is_term(struct wake_span word);
/* Reads the term that starts with `word`, and takes its value off `rest`. */
bool wake_parse_term(struct wake_parser *parser, struct wake_span word, struct wake_span *rest,
                     struct wake_terms *terms);
/* Gives the terms to each rule from `first` on, unless it has its own. */
void wake_terms_apply(struct wake_rules *rules, size_t first, const struct wake_terms *terms);

#endif
