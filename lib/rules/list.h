/* Changing a list of rules. Private to this folder. */
#ifndef WAKE_RULES_LIST_H
#define WAKE_RULES_LIST_H

#include <errno.h>

#include "lib/rules/rules.h"

/* Appends the rules of `from`, with their strings. */
void wake_rules_append(struct wake_rules *rules, const struct wake_rules *from);

/* Whether every addition since `before` was copied found memory. If not, undoes them all. */
bool wake_rules_commit(struct wake_rules *rules, const struct wake_rules *before);
void wake_rules_roll_back(struct wake_rules *rules, const struct wake_rules *before);

#endif
