/* Scripts that teach a shell the commands and options of this build. */
#ifndef WAKE_CLI_COMPLETION_H
#define WAKE_CLI_COMPLETION_H

#include <stdio.h>
#include <string.h>

#include "tool/cli/command.h"

/* A pipeline that prints what can be a TARGET. It drops names that a shell could act on. */
#define LIST_TARGETS                                                                     \
    "{ echo kernel; command wakelog ps --json 2>/dev/null | grep -oE '\"(name|pid)\": ?" \
    "(\"[[:alnum:]_.+-]+\"|[0-9]+)' | sed -E 's/.*: ?//; s/\"//g'; }"

void print_bash_completion(void);
void print_zsh_completion(void);

static inline bool takes_targets(const struct command *command)
{
    return command->operands &&
           (strstr(command->operands, "TARGET") || strstr(command->operands, "PID"));
}

static inline bool names_a_file(const struct command_option *option)
{
    return option->value && (strstr(option->value, "FILE") || strstr(option->value, "DIR"));
}

/* As in "bash|zsh". */
static inline bool operand_has_choices(const struct command *command)
{
    return command->operands && strchr(command->operands, '|') && !strchr(command->operands, ' ');
}

static inline void print_choices(const char *choices)
{
    for (const char *c = choices; *c; c++)
        putchar(*c == '|' ? ' ' : *c);
}

#endif
