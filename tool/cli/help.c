#include "tool/cli/help.h"

#include <string.h>

enum { PAGE_WIDTH = 80, COMMAND_COLUMN = 14, OPTION_COLUMN = 26 };

const struct command_option help_option = {"help", 'h', NULL, "print this help"};

const char overview_details[] =
    "A site is one trace statement. A rule switches sites on or off, and a SELECTOR\n"
    "is a rule without its flags. 'wakelog set --help' explains both.\n"
    "\n"
    "A TARGET is a pid, a program's name, 'kernel', a file, a folder, or - for\n"
    "standard input. A file may be a trace, an archive, a core, an executable, a\n"
    "library, or a saved control file or kernel log. It may be compressed or in a tar\n"
    "file. If a word could mean several things, write pid:4711, name:app or ./app.\n"
    "\n"
    "Traces are in the folder WAKELOG_DIR, by default /dev/shm/wakelog-UID.\n"
    "\n"
    "Exit status: 0 done; 1 nothing matched or no such target; 2 bad usage, a bad\n"
    "rule or an unreadable file, with nothing changed; 3 damaged input, of which all\n"
    "that could be read was shown.\n"
    "\n"
    "Examples:\n"
    "  wakelog ps                                   which programs have traces\n"
    "  wakelog set app 'file port.c line 358 +p'    print that line from now on\n"
    "  wakelog show -n 20 app                       its last records, dead or alive\n";

/* Goes on from column `at`, and keeps the text between `column` and the edge of the page. */
static void print_in_column(FILE *out, int at, int column, const char *text)
{
    for (bool first = true; *text; first = false) {
        int length = (int)strcspn(text, " \n");
        if (first ? at + 2 > column : at + 1 + length > PAGE_WIDTH) {
            fputc('\n', out);
            at = 0;
        }
        at += fprintf(out, "%*s%.*s", at < column ? column - at : 1, "", length, text);
        text += length;
        text += strspn(text, " \n");
    }
    fputc('\n', out);
}

static void print_option(FILE *out, const struct command_option *option)
{
    int at = option->letter ? fprintf(out, "  -%c, ", option->letter) : fprintf(out, "%6s", "");
    at += fprintf(out, "--%s", option->name);
    if (option->value)
        at += fprintf(out, " %s", option->value);
    print_in_column(out, at, OPTION_COLUMN, option->help);
}

void print_overview(FILE *out)
{
    fputs("Usage: wakelog COMMAND [OPTION...] [ARGUMENT...]\n"
          "       wakelog COMMAND --help\n"
          "       wakelog --version\n"
          "\n"
          "wakelog: " WAKELOG_SUMMARY "\n"
          "\n"
          "Commands:\n",
          out);
    for (const struct command *const *command = all_commands; *command; command++) {
        int at = fprintf(out, "  %s", (*command)->name);
        print_in_column(out, at, COMMAND_COLUMN, (*command)->summary);
    }
    fprintf(out, "\n%s", overview_details);
}

void print_usage(FILE *out, const struct command *command)
{
    fprintf(out, "Usage: wakelog %s", command->name);
    if (option_count(command) > 0)
        fputs(" [OPTION...]", out);
    if (command->operands && *command->operands)
        fprintf(out, " %s", command->operands);
    fputc('\n', out);
}

void print_command_help(FILE *out, const struct command *command)
{
    print_usage(out, command);
    fprintf(out, "%s\n\nOptions:\n", command->summary);
    for (size_t i = 0; i < option_count(command); i++)
        print_option(out, &command->options[i]);
    print_option(out, &help_option);

    const char *details = command->details;
    if (details && *details)
        fprintf(out, "\n%s%s", details, details[strlen(details) - 1] == '\n' ? "" : "\n");
}
