/* The commands of this build, which lists tool/commands/ in commands.inc. */
#include <string.h>

#include "tool/base/spelling.h"
#include "tool/cli/command.h"

#define ENTRY(name) extern const struct command name##_command;
#include "commands.inc"
#undef ENTRY

const struct command *const all_commands[] = {
#define ENTRY(name) &name##_command,
#include "commands.inc"
#undef ENTRY
    NULL,
};

static const struct absent_command {
    const char *name, *remedy;
} absent_commands[] = {
#include "absent_commands.inc"
    {NULL, NULL},
};

static void explain_unknown(const char *name, const char *closest)
{
    for (const struct absent_command *absent = absent_commands; absent->name; absent++) {
        if (strcmp(absent->name, name) == 0) {
            report(STATUS_REFUSED, "this build has no '%s': %s", name, absent->remedy);
            return;
        }
    }
    if (closest)
        report(STATUS_REFUSED, "unknown command '%s'; did you mean '%s'?", name, closest);
    else
        report(STATUS_REFUSED, "unknown command '%s'; 'wakelog --help' lists them", name);
}

const struct command *find_command(const char *name)
{
    struct spelling spelling = {.typed = name};
    for (const struct command *const *command = all_commands; *command; command++) {
        if (strcmp((*command)->name, name) == 0)
            return *command;
        spelling_offer(&spelling, (*command)->name);
    }
    explain_unknown(name, spelling.closest);
    return NULL;
}
