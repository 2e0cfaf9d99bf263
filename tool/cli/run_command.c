/* From a command's table and the words typed to its arguments. */
#include "tool/cli/run_command.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lib/base/buffer.h"
#include "tool/base/allocate.h"
#include "tool/base/spelling.h"
#include "tool/cli/help.h"

/* What getopt_long returns for an operand, for --help, and for the first long option. */
enum { CODE_OPERAND = 1, CODE_HELP = 256, CODE_FIRST_OPTION };

enum outcome { PARSED, WANTS_HELP, MISUSED };

struct parser {
    struct arguments arguments;
    struct option *long_options;
    struct wake_buffer letters;
};

static const struct command_option *option_of_code(const struct command *command, int code)
{
    if (code >= CODE_FIRST_OPTION)
        return &command->options[code - CODE_FIRST_OPTION];
    for (size_t i = 0; code && i < option_count(command); i++)
        if (command->options[i].letter == code)
            return &command->options[i];
    return NULL;
}

static void parser_init(struct parser *parser, const struct command *command, int argc)
{
    size_t count = option_count(command);
    parser->arguments.command = command;
    parser->arguments.values = must_allocate(count, sizeof(const char *));
    parser->arguments.operands = must_allocate((size_t)argc + 1, sizeof(char *));
    parser->arguments.repeats = must_allocate((size_t)argc + 1, sizeof(const char *));
    parser->long_options = must_allocate(count + 2, sizeof(struct option));

    /* Operands come back in order, and getopt_long prints nothing itself. */
    wake_buffer_add_text(&parser->letters, "-:");
    for (size_t i = 0; i < count; i++) {
        const struct command_option *option = &command->options[i];
        parser->long_options[i] =
            (struct option){option->name, option->value ? required_argument : no_argument, NULL,
                            CODE_FIRST_OPTION + (int)i};
        if (option->letter)
            wake_buffer_add_char(&parser->letters, option->letter);
        if (option->letter && option->value)
            wake_buffer_add_char(&parser->letters, ':');
    }
    parser->long_options[count] = (struct option){"help", no_argument, NULL, CODE_HELP};
    wake_buffer_add_char(&parser->letters, 'h');
}

static void parser_free(struct parser *parser)
{
    free(parser->arguments.values);
    free(parser->arguments.repeats);
    free(parser->arguments.operands);
    free(parser->long_options);
    wake_buffer_free(&parser->letters);
}

static void add_operand(struct arguments *arguments, char *word)
{
    arguments->operands[arguments->count++] = word;
    if (!arguments->has_dashes)
        arguments->before_dashes = arguments->count;
}

static bool is_rule_word(const struct command *command, const char *word)
{
    return command->takes_rules && word[0] == '-' && word[1] != '-' && strcmp(word, "-h") != 0 &&
           !option_of_code(command, word[1]);
}

static bool is_choice(const char *choices, const char *value)
{
    for (const char *choice = choices; *choice; choice += *choice == '|') {
        size_t length = strcspn(choice, "|");
        if (length == strlen(value) && strncmp(choice, value, length) == 0)
            return true;
        choice += length;
    }
    return false;
}

static enum outcome take_option(struct arguments *arguments, const struct command_option *option)
{
    const char **value = &arguments->values[option - arguments->command->options];
    const char *repeatable = arguments->command->repeatable, **repeat = arguments->repeats;
    if (repeatable && strcmp(option->name, repeatable) == 0) {
        while (*repeat)
            repeat++;
        *repeat = optarg;
    } else if (option->value && *value && strcmp(*value, optarg) != 0) {
        report(STATUS_REFUSED, "--%s is given twice, as '%s' and as '%s'", option->name, *value,
               optarg);
        return MISUSED;
    }
    if (option->value && option_has_choices(option) && !is_choice(option->value, optarg)) {
        report(STATUS_REFUSED, "--%s takes %s, not '%s'", option->name, option->value, optarg);
        return MISUSED;
    }
    *value = option->value ? optarg : "";
    return PARSED;
}

static void explain_unknown_long_option(const struct parser *parser, const char *word)
{
    char name[64];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(word + 2, "="), word + 2);
    struct spelling spelling = {.typed = name};
    for (const struct option *option = parser->long_options; option->name; option++)
        spelling_offer(&spelling, option->name);
    if (spelling.closest)
        report(STATUS_REFUSED, "unknown option '%s'; did you mean '--%s'?", word, spelling.closest);
    else
        report(STATUS_REFUSED, "unknown option '%s'", word);
}

static void explain_bad_option(const struct parser *parser, const char *word)
{
    const struct command_option *option = option_of_code(parser->arguments.command, optopt);
    if (option && option->value)
        report(STATUS_REFUSED, "'%s' needs a value: %s", word, option->value);
    else if (option || optopt == CODE_HELP)
        report(STATUS_REFUSED, "--%s takes no value", option ? option->name : "help");
    else if (optopt)
        report(STATUS_REFUSED, "unknown option '-%c'", optopt);
    else
        explain_unknown_long_option(parser, word);
}

static enum outcome take_next(struct parser *parser, int argc, char **argv)
{
    struct arguments *arguments = &parser->arguments;
    char *word = argv[optind];
    if (arguments->has_dashes || is_rule_word(arguments->command, word)) {
        add_operand(arguments, argv[optind++]);
        return PARSED;
    }
    if (strcmp(word, "--") == 0) {
        arguments->has_dashes = true;
        optind++;
        return PARSED;
    }

    int code =
        getopt_long(argc, argv, wake_buffer_text(&parser->letters), parser->long_options, NULL);
    const struct command_option *option = option_of_code(arguments->command, code);
    if (option)
        return take_option(arguments, option);
    if (code == CODE_OPERAND) {
        add_operand(arguments, word);
        return PARSED;
    }
    if (code == CODE_HELP || code == 'h')
        return WANTS_HELP;
    explain_bad_option(parser, word);
    return MISUSED;
}

static enum outcome check_operands(const struct arguments *arguments)
{
    const struct command *command = arguments->command;
    if (arguments->count < command->min_operands)
        report(STATUS_REFUSED, "%s needs %s", command->name, command->operands);
    else if (arguments->count > command->max_operands)
        report(STATUS_REFUSED, "'%s' is one argument too many for %s%s",
               arguments->operands[command->max_operands], command->name,
               command->max_operands ? "; quote an argument that has spaces" : "");
    else
        return PARSED;
    return MISUSED;
}

static enum outcome parse(struct parser *parser, int argc, char **argv)
{
    /* An empty parse makes getopt_long start afresh, and leaves optind at the first word. */
    optind = 0;
    getopt_long(1, argv, wake_buffer_text(&parser->letters), parser->long_options, NULL);

    enum outcome outcome = PARSED;
    while (outcome == PARSED && optind < argc)
        outcome = take_next(parser, argc, argv);
    return outcome == PARSED ? check_operands(&parser->arguments) : outcome;
}

int run_command(const struct command *command, int argc, char **argv)
{
    __attribute__((cleanup(parser_free))) struct parser parser = {0};
    parser_init(&parser, command, argc);

    enum outcome outcome = parse(&parser, argc, argv);
    if (outcome == PARSED)
        return command->run(&parser.arguments);
    if (outcome == WANTS_HELP) {
        print_command_help(stdout, command);
        return STATUS_DONE;
    }
    print_usage(stderr, command);
    fprintf(stderr, "'wakelog %s --help' tells more.\n", command->name);
    return command->usage_status ? command->usage_status : STATUS_REFUSED;
}
