/* Help, made from the commands' tables. */
#ifndef WAKE_CLI_HELP_H
#define WAKE_CLI_HELP_H

#include <stdio.h>

#include "cli/command.h"

/* The words that all commands share, and the exit statuses. */
extern const char overview_details[];

void print_overview(FILE *out);
void print_usage(FILE *out, const struct command *command);
void print_command_help(FILE *out, const struct command *command);

#endif
