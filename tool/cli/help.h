/* Help, made from the commands' tables. */
#ifndef WAKE_TOOL_CLI_HELP_H
#define WAKE_TOOL_CLI_HELP_H

#include <stdio.h>

#include "tool/cli/command.h"

#define WAKELOG_SUMMARY "switch the trace statements of programs, and read what they recorded"

extern const struct command_option help_option;

/* The words that all commands share, and the exit statuses. */
extern const char overview_details[];

void print_overview(FILE *out);
void print_usage(FILE *out, const struct command *command);
void print_command_help(FILE *out, const struct command *command);

#endif
