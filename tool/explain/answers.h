/* Puts a diagnosis into words. */
#ifndef WAKE_TOOL_EXPLAIN_ANSWERS_H
#define WAKE_TOOL_EXPLAIN_ANSWERS_H

#include "tool/explain/diagnosis.h"
#include "tool/explain/fix_commands.h"

/* One answer for each reason: what it is, its sites, and last the command that changes it. */
void print_answers(const struct fix_context *fix, const struct diagnosis *diagnosis,
                   const struct wake_rules *selector, const char *selector_text);

#endif
