/* Switches one site by an ordinary rule, so that `why` and the trace can tell of it. */
#ifndef WAKE_TOOL_COMMANDS_TOP_TOGGLE_H
#define WAKE_TOOL_COMMANDS_TOP_TOGGLE_H

#include "tool/commands/top/site_counts.h"

/* Flips the flag `r` or `p`, and appends the rule that it used to `rule`. */
enum status toggle_flag(const struct site_counts *counts, const struct site_row *row, char letter,
                        struct wake_buffer *rule);

#endif
