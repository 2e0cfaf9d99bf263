/* One table for each command drives its options, its help and its completion. */
#ifndef WAKE_TOOL_CLI_COMMAND_H
#define WAKE_TOOL_CLI_COMMAND_H

#include <stdbool.h>
#include <stddef.h>

#include "tool/base/report.h"

struct command_option {
    const char *name;  /* without "--" */
    char letter;       /* or 0 */
    const char *value; /* as "FILE", or choices as "a|b"; NULL if it takes none */
    const char *help;
};

struct arguments {
    const struct command *command;
    const char **values;  /* one for each option: NULL if absent, "" for a switch that is given */
    const char **repeats; /* every value of the command's `repeatable` option, ended by NULL */
    char **operands;      /* ended by NULL */
    size_t count;
    size_t before_dashes; /* operands in front of "--"; `count` if there was none */
    bool has_dashes;
};

/* commands/NAME/NAME.c defines `const struct command NAME_command`, and the build lists it. */
struct command {
    const char *name;
    const char *operands; /* as "TARGET RULES" */
    const char *summary;
    const char *details;                  /* the rest of --help, with examples */
    const struct command_option *options; /* ended by one with no name; --help is implied */
    const char *repeatable;               /* the one that may have several values, if any */
    size_t min_operands, max_operands;
    bool takes_rules; /* a word such as -p that is none of its options is an operand */
    int usage_status; /* for bad usage, if not STATUS_REFUSED */
    int (*run)(const struct arguments *arguments);
};

/* The value of one of the command's own options, or NULL if it was not given. */
const char *option_value(const struct arguments *arguments, const char *name);

static inline bool option_given(const struct arguments *arguments, const char *name)
{
    return option_value(arguments, name) != NULL;
}

/* Those that this build has, by name, ended by NULL. */
extern const struct command *const all_commands[];

/* NULL, after saying why, if this build has no such command. */
const struct command *find_command(const char *name);

size_t option_count(const struct command *command);
/* Whether its value is one of a list of literal words, as "a|b". */
bool option_has_choices(const struct command_option *option);

#endif
