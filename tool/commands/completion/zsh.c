#include "tool/commands/completion/completion.h"

/* For use between single quotes, where the completion system gives `special` a meaning. */
static void print_quoted(const char *text, const char *special)
{
    for (; *text; text++) {
        if (strchr(special, *text))
            putchar('\\');
        if (*text == '\'')
            fputs("'\\''", stdout);
        else
            putchar(*text == '\n' ? ' ' : *text);
    }
}

static void print_value(const struct command_option *option)
{
    putchar(':');
    print_quoted(option->value, "\\:");
    if (option_has_choices(option)) {
        fputs(":(", stdout);
        print_choices(option->value);
        putchar(')');
    } else {
        fputs(names_a_file(option) ? ":_files" : ": ", stdout);
    }
}

static void print_option(const struct command_option *option)
{
    const char *joined = option->value ? "=" : "";
    if (option->letter)
        printf("            '(-%c --%s)'{'-%c%s','--%s%s'}'[", option->letter, option->name,
               option->letter, option->value ? "+" : "", option->name, joined);
    else
        printf("            '--%s%s[", option->name, joined);
    print_quoted(option->help, "\\[]:");
    putchar(']');
    if (option->value)
        print_value(option);
    puts("' \\");
}

static void print_operands(const struct command *command)
{
    if (operand_has_choices(command)) {
        putchar('(');
        print_choices(command->operands);
        putchar(')');
    } else {
        fputs(takes_targets(command) ? "_wakelog_targets" : "_files", stdout);
    }
}

static void print_command_case(const struct command *command)
{
    printf("    %s)\n        _arguments -s -S \\\n", command->name);
    for (size_t i = 0; i < option_count(command); i++)
        print_option(&command->options[i]);
    fputs("            '--help[print help]' '*: :", stdout);
    print_operands(command);
    puts("'\n        ;;");
}

void print_zsh_completion(void)
{
    puts("#compdef wakelog\n"
         "# Written by 'wakelog completion zsh'.\n"
         "_wakelog_targets() {\n"
         "    local -a targets=($(" LIST_TARGETS "))\n"
         "    _alternative 'targets:target:compadd -a targets' 'files:file:_files'\n"
         "}\n\n"
         "_wakelog() {\n"
         "    local -a subcommands=(");
    for (const struct command *const *command = all_commands; *command; command++) {
        printf("        '%s:", (*command)->name);
        print_quoted((*command)->summary, "\\");
        puts("'");
    }
    puts("    )\n"
         "    if ((CURRENT == 2)) || [[ $words[2] == help ]]; then\n"
         "        _describe command subcommands\n"
         "        return\n"
         "    fi\n"
         "    shift words\n"
         "    ((CURRENT--))\n"
         "    case $words[1] in");
    for (const struct command *const *command = all_commands; *command; command++)
        print_command_case(*command);
    puts("    esac\n"
         "}\n\n"
         "if [[ $funcstack[1] == _wakelog ]]; then\n"
         "    _wakelog \"$@\"\n"
         "else\n"
         "    compdef _wakelog wakelog\n"
         "fi");
}
