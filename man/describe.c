/* Prints the scdoc source of a command's man page, or with no argument that of wakelog(1). */
#include <stdio.h>
#include <string.h>

#include "tool/cli/command.h"
#include "tool/cli/help.h"

static void print_escaped(const char *text, size_t length, const char *special)
{
    for (size_t i = 0; i < length; i++) {
        bool looks_like_markup = i == 0 && strchr("-#[]|;:`", text[i]);
        if (looks_like_markup || strchr(special, text[i]))
            putchar('\\');
        putchar(text[i] == '\n' ? ' ' : text[i]);
    }
}

static void print_prose(const char *before, const char *text, const char *after)
{
    fputs(before, stdout);
    print_escaped(text, strlen(text), "\\*_");
    fputs(after, stdout);
}

/* One word and a colon, as "Examples:". */
static bool is_heading(const char *line, size_t length)
{
    return length > 1 && line[length - 1] == ':' && line[0] >= 'A' && line[0] <= 'Z' &&
           !memchr(line, ' ', length);
}

/* Help is prose at the margin, and examples and tables that are indented. */
static void print_details(const char *text)
{
    bool in_block = false;
    while (*text) {
        size_t length = strcspn(text, "\n");
        if (length > 0 && in_block != (text[0] == ' ')) {
            in_block = !in_block;
            puts(in_block ? "\n```" : "```\n");
        }
        if (is_heading(text, length))
            printf("## %.*s\n", (int)length - 1, text);
        else
            print_escaped(text, length, in_block ? "\\" : "\\*_");
        putchar('\n');
        text += length + (text[length] == '\n');
    }
    puts(in_block ? "```\n" : "");
}

static void print_option(const struct command_option *option)
{
    if (option->letter)
        printf("*-%c*, ", option->letter);
    printf("*--%s*", option->name);
    if (option->value)
        print_prose(" _", option->value, "_");
    print_prose("\n\t", option->help, "\n\n");
}

static void describe_command(const struct command *command)
{
    printf("wakelog-%s(1) \"wakelog " WAKELOG_VERSION "\"\n\n", command->name);
    printf("# NAME\n\nwakelog-%s", command->name);
    print_prose(" - ", command->summary, "\n\n");
    printf("# SYNOPSIS\n\n*wakelog %s*%s", command->name,
           option_count(command) ? " [OPTION...]" : "");
    print_prose(" ", command->operands ? command->operands : "", "\n\n# OPTIONS\n\n");
    for (size_t i = 0; i < option_count(command); i++)
        print_option(&command->options[i]);
    print_option(&help_option);
    puts("# DESCRIPTION\n");
    print_details(command->details ? command->details : command->summary);
    puts("# SEE ALSO\n\n*wakelog*(1), *wakelog*(3), *wakelog-rules*(7)");
}

static void describe_wakelog(void)
{
    puts("wakelog(1) \"wakelog " WAKELOG_VERSION "\"\n\n"
         "# NAME\n\nwakelog - " WAKELOG_SUMMARY "\n\n"
         "# SYNOPSIS\n\n*wakelog* COMMAND [OPTION...] [ARGUMENT...]++\n"
         "*wakelog* COMMAND *--help*++\n*wakelog --version*\n\n"
         "# COMMANDS\n");
    for (const struct command *const *command = all_commands; *command; command++) {
        printf("*wakelog-%s*(1)", (*command)->name);
        print_prose("\n\t", (*command)->summary, "\n\n");
    }
    puts("# DESCRIPTION\n");
    print_details(overview_details);
    puts("# SEE ALSO\n\n*wakelog*(3) for the macros and the environment, *wakelog-rules*(7)");
}

int main(int argc, char **argv)
{
    const struct command *command = argc > 1 ? find_command(argv[1]) : NULL;
    if (command)
        describe_command(command);
    else if (argc == 1)
        describe_wakelog();
    else
        return STATUS_REFUSED;
    return fflush(stdout) != 0;
}
