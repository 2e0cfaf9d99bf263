#include "tool/commands/completion/completion.h"

static void print_value_case(const struct command_option *option)
{
    printf("        --%s", option->name);
    if (option->letter)
        printf(" | -%c", option->letter);
    if (option_has_choices(option)) {
        fputs(") words='", stdout);
        print_choices(option->value);
        puts("' ;;");
    } else {
        puts(names_a_file(option) ? ") files=1 ;;" : ") ;;");
    }
}

static void print_operands(const struct command *command)
{
    if (operand_has_choices(command)) {
        fputs("words='", stdout);
        print_choices(command->operands);
        putchar('\'');
    } else {
        fputs(takes_targets(command) ? "files=1 words=$(_wakelog_targets)" : "files=1", stdout);
    }
}

static void print_command_case(const struct command *command)
{
    printf("    %s)\n        case $previous in\n", command->name);
    for (size_t i = 0; i < option_count(command); i++)
        if (command->options[i].value)
            print_value_case(&command->options[i]);

    fputs("        *)\n            if [[ $current == -* ]]; then\n                words='", stdout);
    for (size_t i = 0; i < option_count(command); i++)
        printf("--%s ", command->options[i].name);
    fputs("--help'\n            else\n                ", stdout);
    print_operands(command);
    puts("\n            fi\n            ;;\n        esac\n        ;;");
}

void print_bash_completion(void)
{
    fputs("# shellcheck shell=bash\n"
          "# Written by 'wakelog completion bash'.\n"
          "_wakelog_targets() " LIST_TARGETS "\n\n"
          "_wakelog() {\n"
          "    local current=$2 previous=$3 words='' files='' commands='",
          stdout);
    for (const struct command *const *command = all_commands; *command; command++)
        printf("%s ", (*command)->name);
    puts("help'\n"
         "    # bash splits --option=value at the equals sign.\n"
         "    [[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD - 2]}\n\n"
         "    case $( ((COMP_CWORD > 1)) && echo \"${COMP_WORDS[1]}\") in\n"
         "    '') words=\"$commands --help --version\" ;;\n"
         "    help) words=$commands ;;");
    for (const struct command *const *command = all_commands; *command; command++)
        print_command_case(*command);
    puts("    esac\n\n"
         "    mapfile -t COMPREPLY < <(\n"
         "        compgen -W \"$words\" -- \"$current\"\n"
         "        [[ $files ]] && compgen -f -- \"$current\"\n"
         "    )\n"
         "}\n\n"
         "complete -o filenames -F _wakelog wakelog");
}
