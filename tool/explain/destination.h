/* Where a program's printed lines end up. */
#ifndef WAKE_TOOL_EXPLAIN_DESTINATION_H
#define WAKE_TOOL_EXPLAIN_DESTINATION_H

#include <limits.h>

#include "tool/model/target.h"

struct destination {
    char description[PATH_MAX + 64]; /* as "its standard error, which is /dev/null" */
    bool is_elsewhere;               /* not its standard error, or that is thrown away */
    bool is_configured;              /* by WAKELOG_OUTPUT, wake_set_output or file:PATH */
};

/* It describes every output, and judges `is_elsewhere` for a line of `level`. */
void destination_find(struct destination *destination, const struct program *program,
                      unsigned level);
/* The least severe level that any output or sink takes; 0 for none. */
unsigned destination_level(const struct program *program);

#endif
