/* Changing a list of rules. Private to this folder. */
#ifndef WAKE_RULES_LIST_H
#define WAKE_RULES_LIST_H

#include "lib/rules/rules.h"
#include "lib/rules/words.h"

/* The offset that the next string will have. The caller adds its bytes and its terminator. */
uint32_t wake_rules_begin_string(struct wake_rules *rules);
uint32_t wake_rules_add_string(struct wake_rules *rules, struct wake_span text);

/* Whether the pattern is given, and has no wildcard. */
static inline bool wake_rules_is_literal(const struct wake_rules *rules, uint32_t pattern)
{
    return pattern && !strpbrk(wake_rules_string(rules, pattern), "*?");
}

/* Appends the rules of `from`, with their strings. */
void wake_rules_append(struct wake_rules *rules, const struct wake_rules *from);
/* Whether every addition since `before` was copied found memory. If not, undoes them all. */
bool wake_rules_commit(struct wake_rules *rules, const struct wake_rules *before);
void wake_rules_roll_back(struct wake_rules *rules, const struct wake_rules *before);

#endif
