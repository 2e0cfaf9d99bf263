/* Severity lists (`error:12 net_debug:all`) and thresholds (`info,net=debug`). */
#ifndef WAKE_RULES_SHORT_FORMS_H
#define WAKE_RULES_SHORT_FORMS_H

#include "lib/rules/parser.h"

bool wake_is_severity(struct wake_span word);

/* Each appends rules, or refuses and returns false. */
bool wake_parse_severity_list(struct wake_parser *parser, const struct wake_phrase *phrase);
bool wake_parse_thresholds(struct wake_parser *parser, const struct wake_phrase *phrase);

#endif
