/* Why a selector or a batch matched no site: the build, a slip, or code that is yet to load. */
#ifndef WAKE_TOOL_EXPLAIN_NO_MATCH_H
#define WAKE_TOOL_EXPLAIN_NO_MATCH_H

#include "tool/explain/fix_commands.h"

/* Ends with the command or the build flag that is most likely to help. */
void explain_no_match(const struct fix_context *fix, const struct wake_rules *selector);

/*
 * Where WAKE_MAX_LEVEL took away more of what a selector of whole files or modules means, says so.
 */
void explain_partial_removal(const struct fix_context *fix, const struct wake_rules *selector);

#endif
