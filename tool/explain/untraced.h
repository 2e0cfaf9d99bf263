/* What `why` can still tell of a live process that has no trace. */
#ifndef WAKE_TOOL_EXPLAIN_UNTRACED_H
#define WAKE_TOOL_EXPLAIN_UNTRACED_H

#include "lib/rules/rules.h"

/* Looks at its executable and libraries. False unless `word` is such a process's pid or name. */
bool explain_untraced_process(const char *word, const struct wake_rules *selector);

#endif
