/* Adds to the strings of a list of rules. Private to this folder. */
#ifndef WAKE_RULES_STRINGS_H
#define WAKE_RULES_STRINGS_H

#include "lib/rules/rules.h"
#include "lib/rules/words.h"

/* The offset that the next string will have. The caller adds its bytes and its terminator. */
uint32_t wake_rules_begin_string(struct wake_rules *rules);
uint32_t wake_rules_add_string(struct wake_rules *rules, struct wake_span text);

#endif
