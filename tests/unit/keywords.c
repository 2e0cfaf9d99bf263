/* What every row of the table of keywords must offer. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "lib/rules/keywords.h"

/* Each keyword once, spelt and ordered as the table writes it. */
static const char every_keyword[] = "file net/*.c func send line 30-4000 module ib "
                                    "format \"^a \\042b\\012\" class RX level warn-debug "
                                    "detail 139 mask 0 ";

static void parse(struct wake_rules *rules, const char *text)
{
    struct wake_rule_error error;
    assert_int_equal(wake_rules_parse_selector(rules, text, strlen(text), &error), 0);
}

static void a_selector_is_written_as_it_was_read(void **state)
{
    (void)state;
    WAKE_SCOPED_RULES rules = {0};
    WAKE_SCOPED_BUFFER text = {0};
    parse(&rules, every_keyword);
    const struct wake_selector *selector = &wake_rules_at(&rules, 0)->selector;
    assert_int_equal(wake_selector_keywords(selector), (1U << WAKE_KEYWORDS) - 1);
    for (size_t id = 0; id < WAKE_KEYWORDS; id++)
        wake_keyword_write(&text, wake_keywords[id],
                           wake_selector_get(&rules, selector, wake_keywords[id]));
    assert_string_equal(wake_buffer_text(&text), every_keyword);
}

static void each_keyword_has_its_own_field_and_covers_itself(void **state)
{
    (void)state;
    WAKE_SCOPED_RULES rules = {0};
    parse(&rules, every_keyword);
    for (size_t id = 0; id < WAKE_KEYWORDS; id++) {
        const struct wake_keyword *keyword = wake_keywords[id];
        struct wake_selector part =
            wake_selector_part(&wake_rules_at(&rules, 0)->selector, 1U << id);
        struct wake_operand value = wake_selector_get(&rules, &part, keyword);
        assert_int_equal(wake_selector_keywords(&part), 1U << id);
        assert_true(keyword->covers(&value, &value));
        assert_false(keyword->covers(&value, &(struct wake_operand){.text = ""}));
    }
}

static void a_written_name_selects_its_site(void **state)
{
    (void)state;
    static const char *const names[] = {"Net::Port/a.c", "a:1.c", "a b;#'\".c", "c:/a.c"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        const char *name = names[i];
        struct wake_site_info site = {name, name, name, "", "", .line = 7};
        WAKE_SCOPED_RULES rules = {0};
        WAKE_SCOPED_BUFFER text = {0};
        for (size_t id = 0; id <= WAKE_KEYWORD_MODULE; id++)
            wake_keyword_write(&text, wake_keywords[id], wake_keywords[id]->of_site(&site));
        parse(&rules, wake_buffer_text(&text));
        assert_true(wake_rules_match(&rules, &site));
    }
}

static void one_level_is_written_as_no_range(void **state)
{
    (void)state;
    WAKE_SCOPED_BUFFER text = {0};
    wake_keyword_write(&text, &wake_keyword_level,
                       (struct wake_operand){.number = 1U << WAKE_LEVEL_DEBUG});
    assert_string_equal(wake_buffer_text(&text), "level debug ");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_selector_is_written_as_it_was_read),
        cmocka_unit_test(each_keyword_has_its_own_field_and_covers_itself),
        cmocka_unit_test(a_written_name_selects_its_site),
        cmocka_unit_test(one_level_is_written_as_no_range),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
