/* Changing a list of rules. Private to this folder. */
#ifndef WAKE_RULES_LIST_H
#define WAKE_RULES_LIST_H

#include <errno.h>

#include "lib/rules/rules.h"

/* Appends the rules of `from`, with their strings. */
void wake_rules_append(struct wake_rules *rules, const struct wake_rules *from);
/* Appends a list as a trace stores it. 0, or a negative errno and no change. */
int wake_rules_load_more(struct wake_rules *rules, const void *bytes, size_t length);
/* Whether every addition since `before` was copied found memory. If not, undoes them all. */
bool wake_rules_commit(struct wake_rules *rules, const struct wake_rules *before);
void wake_rules_roll_back(struct wake_rules *rules, const struct wake_rules *before);

#endif
