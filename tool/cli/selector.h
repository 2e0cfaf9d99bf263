/* Selectors and rules as they are typed on a command line. */
#ifndef WAKE_TOOL_CLI_SELECTOR_H
#define WAKE_TOOL_CLI_SELECTOR_H

#include "lib/rules/rules.h"
#include "tool/base/report.h"

/* Reports its own error. Test sites against the result with wake_rules_match. */
enum status selector_parse(const char *text, struct wake_rules *rules);

/* Reports the error, and the line with a caret under the bad word. `file` may be NULL. */
enum status report_bad_rule(const char *file, const char *text, size_t length,
                            const struct wake_rule_error *error);

#endif
