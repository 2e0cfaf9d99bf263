#include "tool/cli/command.h"

#include <string.h>

size_t option_count(const struct command *command)
{
    size_t count = 0;
    while (command->options && command->options[count].name)
        count++;
    return count;
}

bool option_has_choices(const struct command_option *option)
{
    const char *value = option->value;
    return value && strchr(value, '|') &&
           value[strspn(value, "abcdefghijklmnopqrstuvwxyz0123456789-|")] == '\0';
}

const char *option_value(const struct arguments *arguments, const char *name)
{
    const struct command *command = arguments->command;
    for (size_t i = 0; i < option_count(command); i++)
        if (strcmp(command->options[i].name, name) == 0)
            return arguments->values[i];
    return NULL;
}
