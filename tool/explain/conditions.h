/* The rules with an `if` that bear on a site, as `list`, `set` and `why` show them. */
#ifndef WAKE_TOOL_EXPLAIN_CONDITIONS_H
#define WAKE_TOOL_EXPLAIN_CONDITIONS_H

#include "lib/rules/rules.h"

/* Appends a line such as "if conn==813 +r" for each. Flags that later rules decide are left out. */
void add_site_conditions(struct wake_buffer *lines, const struct wake_rules *rules,
                         const struct wake_site_info *site);

/* Prints the site's line of `list`, with those conditions in a comment at its end. */
void print_conditional_line(const struct wake_site_info *site, unsigned flags,
                            const struct wake_rules *rules);

#endif
