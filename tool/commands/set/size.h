/* The option --size. */
#ifndef WAKE_TOOL_COMMANDS_SET_SIZE_H
#define WAKE_TOOL_COMMANDS_SET_SIZE_H

#include "tool/cli/command.h"

/* Grows the targets' traces, and runs `set_rules` if there are rules. A refusal changes nothing. */
int set_size(const struct arguments *arguments, int (*set_rules)(const struct arguments *));

#endif
