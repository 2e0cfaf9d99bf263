/* Parses a command's options and operands. */
#ifndef WAKE_TOOL_CLI_RUN_COMMAND_H
#define WAKE_TOOL_CLI_RUN_COMMAND_H

#include "tool/cli/command.h"

/* Takes the words after argv[0], and runs the command or prints its help. Gives the exit status. */
int run_command(const struct command *command, int argc, char **argv);

#endif
