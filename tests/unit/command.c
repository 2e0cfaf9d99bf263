#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>

#include <cmocka.h>

#include "lib/base/buffer.h"
#include "tool/base/spelling.h"
#include "tool/cli/command.h"
#include "tool/cli/run_command.h"

enum { RAN = 77, MISUSED = 125 };

static char seen[256];

/* Leaves the arguments in `seen`, as "name=value ... | operand ... -- operand ...". */
static int remember_arguments(const struct arguments *arguments)
{
    WAKE_SCOPED_BUFFER text = {0};
    for (const struct command_option *option = arguments->command->options; option->name;
         option++) {
        if (!option_given(arguments, option->name))
            continue;
        wake_buffer_add_text(&text, option->name);
        wake_buffer_add_char(&text, '=');
        wake_buffer_add_text(&text, option_value(arguments, option->name));
        wake_buffer_add_char(&text, ' ');
    }
    wake_buffer_add_char(&text, '|');
    for (size_t i = 0; i < arguments->count; i++) {
        wake_buffer_add_text(&text, i == arguments->before_dashes ? " -- " : " ");
        wake_buffer_add_text(&text, arguments->operands[i]);
    }
    assert_null(arguments->operands[arguments->count]);
    snprintf(seen, sizeof seen, "%s", wake_buffer_text(&text));
    return RAN;
}

static const struct command_option options[] = {
    {"lines", 'n', "N", "how many"},
    {"verbose", 'v', NULL, "say more"},
    {"to", 0, "json|text", "the form"},
    {0},
};

static const struct command plain = {
    .name = "plain",
    .operands = "WORD...",
    .summary = "a command",
    .options = options,
    .min_operands = 1,
    .max_operands = 3,
    .usage_status = MISUSED,
    .run = remember_arguments,
};

static int run_words(const struct command *command, char **words)
{
    int count = 0;
    while (words[count])
        count++;
    seen[0] = '\0';
    return run_command(command, count, words);
}

#define RUN(command, ...) run_words(command, (char *[]){"name", __VA_ARGS__, NULL})

static void options_may_stand_anywhere(void **state)
{
    (void)state;
    assert_int_equal(RUN(&plain, "a", "-vn5", "-", "--to=json", "c"), RAN);
    assert_string_equal(seen, "lines=5 verbose= to=json | a - c");
    assert_int_equal(RUN(&plain, "--lines", "-1", "a"), RAN);
    assert_string_equal(seen, "lines=-1 | a");
}

static void two_dashes_end_the_options(void **state)
{
    (void)state;
    assert_int_equal(RUN(&plain, "a", "--", "--help", "--"), RAN);
    assert_string_equal(seen, "| a -- --help --");
}

static void flags_of_a_rule_are_operands(void **state)
{
    (void)state;
    struct command ruled = plain;
    ruled.takes_rules = true;
    assert_int_equal(RUN(&ruled, "-p", "app", "-n", "2", "-rt"), RAN);
    assert_string_equal(seen, "lines=2 | -p app -rt");
    assert_int_equal(RUN(&ruled, "app", "--nonsense"), MISUSED);
}

static void bad_usage_runs_nothing(void **state)
{
    (void)state;
    assert_int_equal(RUN(&plain, "a", "-p"), MISUSED);
    assert_int_equal(RUN(&plain, "a", "-n"), MISUSED);
    assert_int_equal(RUN(&plain, "a", "--verbose=1"), MISUSED);
    assert_int_equal(RUN(&plain, "a", "--to", "js"), MISUSED);
    assert_int_equal(RUN(&plain, "a", "-n1", "-n2"), MISUSED);
    assert_int_equal(RUN(&plain, "-v"), MISUSED);
    assert_int_equal(RUN(&plain, "a", "b", "c", "d"), MISUSED);
    assert_string_equal(seen, "");
}

static const char *suggestions(const char *typed)
{
    struct spelling spelling = {.typed = typed};
    spelling_offer(&spelling, "set");
    spelling_offer(&spelling, "show");
    spelling_offer(&spelling, "postmortem");
    return spelling.closest;
}

static void only_a_close_word_is_suggested(void **state)
{
    (void)state;
    assert_string_equal(suggestions("shwo"), "show");
    assert_string_equal(suggestions("sett"), "set");
    assert_string_equal(suggestions("post"), "postmortem");
    assert_null(suggestions("frobnicate"));
    assert_null(suggestions(""));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(options_may_stand_anywhere),
        cmocka_unit_test(two_dashes_end_the_options),
        cmocka_unit_test(flags_of_a_rule_are_operands),
        cmocka_unit_test(bad_usage_runs_nothing),
        cmocka_unit_test(only_a_close_word_is_suggested),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
