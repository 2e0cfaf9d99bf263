#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "lib/rules/index.h"
#include "lib/rules/rules.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))

/* Tests name a site by its letter: a for the first. */
static const struct wake_site_info sites[] = {
    {"src/core/mad.c", "_send", "ib_core", "sent; #%d\n", "", 10, WAKE_LEVEL_ERROR, 1, 0, 0, 0, "",
     NULL, NULL},
    {"src/core/mad.c", "receive", "ib_core", "got \"%s\"", "IO", 20, WAKE_LEVEL_DEBUG, 2, 3, 0, 0,
     "", NULL, NULL},
    {"src/score/mad.c", "receive", "net", "back\\slash", "", 30, WAKE_LEVEL_TRACE, 3, 0, 0, 0, "",
     NULL, NULL},
    {"port.c", "up", "net", "port up", "", 40, WAKE_LEVEL_INFO, 1, 0, 0, 0, "", NULL, NULL},
    {"gpu.c", "flip", "drm", "flip", "IO", 50, WAKE_LEVEL_DEBUG, 1, 0, 0, WAKE_TRAIT_KERNEL, "",
     NULL, NULL},
    {"port.c", "", "net", "", "", 0, WAKE_LEVEL_INFO, 1, 0, WAKE_KIND_REMOVED_, 0, "", NULL, NULL},
};

static int parse_as(struct wake_rules *rules, const char *text, enum wake_origin origin)
{
    struct wake_rule_error error;
    return wake_rules_parse(rules, text, strlen(text), origin, &error);
}

static void parse(struct wake_rules *rules, const char *text)
{
    if (parse_as(rules, text, WAKE_ORIGIN_COMMAND) != 0)
        fail_msg("refused: %s", text);
}

/* The rules make exactly these sites print, if at first every site has `flags`. */
static void expect_printing(const char *text, unsigned flags, const char *expected)
{
    WAKE_SCOPED_RULES rules = {0};
    char found[COUNT(sites) + 1] = "";
    parse(&rules, text);
    for (size_t i = 0; i < COUNT(sites) - 1; i++)
        if (wake_rules_judge(&rules, &sites[i], flags).flags & WAKE_FLAG_PRINT)
            found[strlen(found)] = (char)('a' + i);
    if (strcmp(found, expected) != 0)
        fail_msg("%s: expected \"%s\", got \"%s\"", text, expected, found);
    assert_false(wake_rules_match(&rules, &sites[COUNT(sites) - 1]));
}

static void expect(const char *text, const char *expected)
{
    expect_printing(text, 0, expected);
}

static void expect_refusal(const char *text, const char *word)
{
    WAKE_SCOPED_RULES rules = {0};
    struct wake_rule_error error;
    assert_int_equal(wake_rules_parse(&rules, text, strlen(text), WAKE_ORIGIN_COMMAND, &error),
                     -EINVAL);
    if (error.length != strlen(word) || memcmp(text + error.offset, word, error.length) != 0)
        fail_msg("%s: expected to point at %s: %s", text, word, error.message);
    assert_non_null(strstr(error.message, word));
    assert_int_equal(wake_rules_count(&rules), 0);
}

static void speaks_the_kernels_language(void **state)
{
    (void)state;
    expect("file mad.c line 15- +p", "bc");
    expect("file mad.c:-20 +p", "ab");
    expect("file m?d.*:rec* module ib_* +p", "b");
    expect("line 0 line +40 +p", "d");
    expect("format ^port +p; format ^up +p", "d");
    expect("format '\\\"%s\"' +p\nformat k\\\\s +p", "bc");
    expect("format %d\\n +p; format t\\040u +p; format k\\s +p", "acd");
    expect("+p; func up =f; line 10 -p", "bc");
    expect("file \"\" +p; class \"\" +p; class I* +p", "");
    expect("class IO +p", "be");
}

static void departs_from_the_kernel_as_documented(void **state)
{
    (void)state;
    expect_refusal("func up +p; bogus x +p", "bogus");
    expect("func up +p # and not; +p", "d");
    expect("format 'sent; #' +p", "a");
    expect("FILE port.c Level INFO +p", "d");
    expect("file core/mad.c +p", "ab");
    expect("file /score/m*.c +p; file ore/mad.c +p", "c");
    expect("file mad.c func r* line 20 module ib_core format got class IO detail 2 +p", "b");
    expect("file mad.c:_send +p", "a");
    expect("file port.c** +p", "d");
    expect("+p", "abcd");

    char long_rule[8192];
    snprintf(long_rule, sizeof long_rule, "func %8000s +p", "up");
    expect(long_rule, "d");
}

static void selects_by_level_detail_and_mask(void **state)
{
    (void)state;
    expect("level error-info +p", "ad");
    expect("level trace-debug +p", "bc");
    expect("detail 23 +p", "bc");
    expect("mask 0x9 +p", "ab");
    expect("mask 8 +p", "b");
    expect("mask 0xFFFFFFFE +p", "b");
    expect("mask 0 +p", "");
    expect("level warning-error +p", "a");
    expect("mad.c:20 +p; score/mad.c:30 level trace +p", "bc");
}

static void short_forms_set_p_exactly(void **state)
{
    (void)state;
    expect("info", "ad");
    expect("ALL", "abcd");
    expect("ib_core_debug:12 Trace:all", "bc");
    expect("net=trace,error", "acd");
    expect("ib_*=debug, net=info", "abd");
    expect_printing("error: debug:13", WAKE_FLAG_PRINT, "cde");
    expect_printing("net=off,ib_core=warn", WAKE_FLAG_PRINT, "ae");

    WAKE_SCOPED_RULES rules = {0};
    parse(&rules, "info");
    assert_int_equal(wake_rules_judge(&rules, &sites[1], WAKE_FLAGS_ALL).flags,
                     WAKE_FLAGS_ALL & ~WAKE_FLAG_PRINT);
    assert_true(wake_rules_match(&rules, &sites[0]));
    assert_false(wake_rules_match(&rules, &sites[1]));
}

static void points_at_the_bad_word(void **state)
{
    static const char *const cases[][2] = {
        {"func up", "up"},
        {"func +p", "func"},
        {"func up +pc", "+pc"},
        {"func a func b +p", "func"},
        {"line 9-3 +p", "9-3"},
        {"line 4294967296 +p", "4294967296"},
        {"level loud +p", "loud"},
        {"detail 0 +p", "0"},
        {"mask 0x +p", "0x"},
        {"mask 0x100000000 +p", "0x100000000"},
        {"format 'a\n' +p", "'a"},
        {"debug +p", "debug"},
        {"debug trace:1", "trace:1"},
        {"trace:1 net=debug", "net=debug"},
        {"net=loud", "net=loud"},
        {"fatal:1", "fatal:1"},
        {"debug:1x", "1x"},
        {"file:x.log", "file:x.log"},
        {"file,a.c,+p", "file"},
        {"port.c", "port.c"},
        {"+p if", "if"},
        {"if conn +p", "conn"},
        {"if conn=5 +p", "conn=5"},
        {"if ==5 +p", "==5"},
        {"if arg0==5 +p", "arg0"},
        {"if arg1<UP +p", "UP"},
        {"if arg1&1.5 +p", "1.5"},
        {"if pid==me +p", "me"},
        {"if thread>5 +p", "thread>5"},
        {"if conn==1,2 +p", "1,2"},
        {"if a==1&&b==2 +p", "1&&b==2"},
        {"if a==\"b +p", "\"b +p"},
        {"+p if a==", "a=="},
        {"+p limit 0/s", "0/s"},
        {"+p for soon", "soon"},
        {"for 1s +p for 2s", "for"},
        {"reset for 1s", "reset for 1s"},
    };
    (void)state;
    for (size_t i = 0; i < COUNT(cases); i++)
        expect_refusal(cases[i][0], cases[i][1]);
}

static void only_the_program_names_its_output(void **state)
{
    static const char *const cases[][2] = {{"file:-", "stderr"},
                                           {"all file:>", "stdout"},
                                           {"file:syslog", "./syslog"},
                                           {"'file:/a b=c'", "/a b=c"}};
    (void)state;
    WAKE_SCOPED_RULES rules = {0};
    for (size_t i = 0; i < COUNT(cases); i++) {
        assert_int_equal(parse_as(&rules, cases[i][0], WAKE_ORIGIN_MTL_LOG), 0);
        assert_string_equal(wake_rules_string(&rules, rules.output), cases[i][1]);
    }
    assert_int_equal(parse_as(&rules, "file:- ; +p", WAKE_ORIGIN_MTL_LOG), -EINVAL);
    assert_string_equal(wake_rules_string(&rules, rules.output), "/a b=c");
}

static void many_stars_do_not_explode(void **state)
{
    char text[2001] = "", pattern[202] = "";
    (void)state;
    memset(text, 'a', sizeof text - 1);
    for (size_t i = 0; i < 200; i++)
        pattern[i] = i % 2 ? 'a' : '*';
    assert_true(wake_wildcard_match(pattern, text));
    pattern[200] = 'b';
    assert_false(wake_wildcard_match(pattern, text));
}

static unsigned pick(unsigned *seed, size_t count)
{
    return (unsigned)rand_r(seed) % (unsigned)count;
}

/* Adds the same random rule to both lists; only `remembered` forgets. */
static void add_random_rule(struct wake_rules *all, struct wake_rules *remembered, unsigned *seed,
                            uint64_t now)
{
    static const char *const selectors[] = {"",
                                            "module *",
                                            "module net",
                                            "file mad.c",
                                            "line 20",
                                            "line 15-35",
                                            "line -30",
                                            "mask 0x9",
                                            "mask 1",
                                            "level debug",
                                            "detail 12",
                                            "func receive line 30",
                                            "class IO",
                                            "format port",
                                            "format ^got",
                                            "format sl",
                                            "if conn==1",
                                            "line 20 if conn==1",
                                            "if tid>1",
                                            "level info-trace",
                                            "module n*",
                                            "func r?ceive",
                                            "file *.c",
                                            "file c*",
                                            "file core/mad.c",
                                            "file core/*"};
    static const char *const flags[] = {"+p", "-p", "=_", "+rf", "-rl", "=pl", "+_", "-f"};
    static const char *const short_forms[] = {
        "debug", "warn", "off", "all", "net=info", "debug:2", "trace:13 info:", "net_trace:3"};
    char text[128];
    if (pick(seed, 3))
        snprintf(text, sizeof text, "%s %s", selectors[pick(seed, COUNT(selectors))],
                 flags[pick(seed, COUNT(flags))]);
    else
        snprintf(text, sizeof text, "%s", short_forms[pick(seed, COUNT(short_forms))]);

    WAKE_SCOPED_RULES batch = {0};
    size_t first = wake_rules_count(all);
    parse(&batch, text);
    parse(all, text);
    uint64_t deadline = pick(seed, 3) ? 0 : now + 1 + pick(seed, 20);
    uint32_t limit = pick(seed, 4) ? 0 : 1 + pick(seed, 9);
    for (size_t i = 0; i < wake_rules_count(&batch); i++) {
        struct wake_rule *one = wake_rules_at(&batch, i), *other = wake_rules_at(all, first + i);
        one->deadline = other->deadline = deadline;
        one->limit = other->limit = one->period_ms = other->period_ms = limit;
    }
    assert_int_equal(wake_rules_remember(remembered, &batch), 0);
}

static void store_and_load(struct wake_rules *rules)
{
    WAKE_SCOPED_BUFFER bytes = {0};
    wake_rules_save(rules, &bytes);
    assert_true(bytes.length < 8192);
    bool has_rules = wake_rules_count(rules);
    wake_rules_clear(rules);
    if (has_rules)
        assert_true(wake_rules_load(rules, bytes.data, bytes.length - 1) < 0);
    assert_int_equal(wake_rules_load(rules, bytes.data, bytes.length), 0);
}

/* The plain reading of a list, with no index and nothing forgotten. */
static struct wake_verdict judge_one_by_one(const struct wake_rules *rules,
                                            const struct wake_site_info *site)
{
    struct wake_rules unindexed = *rules;
    unindexed.index = (struct wake_buffer){0};
    return wake_rules_judge(&unindexed, site, WAKE_FLAG_RECORD);
}

static void forgetting_changes_no_verdict_and_bounds_the_list(void **state)
{
    WAKE_SCOPED_RULES all = {0};
    WAKE_SCOPED_RULES remembered = {0};
    unsigned seed = 1;
    (void)state;
    for (uint64_t now = 1; now <= 2000; now++) {
        add_random_rule(&all, &remembered, &seed, now);
        wake_rules_expire(&all, now);
        wake_rules_expire(&remembered, now);
        store_and_load(&remembered);
        for (size_t i = 0; i < COUNT(sites) - 2; i++) {
            struct wake_verdict whole = judge_one_by_one(&all, &sites[i]);
            struct wake_verdict kept = wake_rules_judge(&remembered, &sites[i], WAKE_FLAG_RECORD);
            assert_int_equal(kept.flags & WAKE_FLAGS_ALL, whole.flags & WAKE_FLAGS_ALL);
            assert_int_equal(kept.limit, whole.limit);
            assert_int_equal(wake_rules_judge(&all, &sites[i], WAKE_FLAG_RECORD).flags,
                             whole.flags);
        }
    }
}

static void a_site_meets_few_of_many_wildcard_rules(void **state)
{
    const struct wake_site_info site = {.file = "src/d77/a.c",
                                        .func = "on_77_up",
                                        .full_func = "n::C77::on_77_up",
                                        .module = "m77_core",
                                        .format = "",
                                        .class_name = ""};
    WAKE_SCOPED_RULES rules = {0};
    char text[128];
    (void)state;
    for (int i = 0; i < 1000; i++) {
        snprintf(text, sizeof text,
                 "module m%d_* +p; file */d%d/*.c +f; func *_%d_?? +l; func C%d::* +m", i, i, i, i);
        parse(&rules, text);
    }
    char letters[WAKE_FLAGS_TEXT_MAX];
    assert_string_equal(wake_flags_text(wake_rules_judge(&rules, &site, 0).flags, letters), "pmfl");

    struct wake_candidates candidates;
    size_t tried = 0;
    for (wake_find_candidates(&candidates, &rules, &site); wake_next_candidate(&candidates);)
        tried++;
    assert_in_range(tried, 4, 40);
}

static void a_wildcard_overrides_the_names_that_it_matches(void **state)
{
    WAKE_SCOPED_RULES rules = {0};
    WAKE_SCOPED_RULES earlier = {0};
    WAKE_SCOPED_RULES later = {0};
    (void)state;
    parse(&earlier, "module net1 +p; file core/mad.c +p; module disk +p; file core/mad.h +p");
    parse(&later, "module net? -p; file *.c -p; file c* -p");
    assert_int_equal(wake_rules_remember(&rules, &earlier), 0);
    assert_int_equal(wake_rules_remember(&rules, &later), 0);
    assert_int_equal(wake_rules_count(&rules), 5);
    assert_string_equal(wake_rules_string(&rules, wake_rules_at(&rules, 0)->text),
                        "module disk +p");
}

static void rules_from_the_start_are_never_forgotten(void **state)
{
    WAKE_SCOPED_RULES rules = {0};
    WAKE_SCOPED_RULES later = {0};
    (void)state;
    assert_int_equal(parse_as(&rules, "func up +p", WAKE_ORIGIN_WAKELOG), 0);
    parse(&later, "=_");
    assert_int_equal(wake_rules_remember(&rules, &later), 0);
    assert_int_equal(wake_rules_judge(&rules, &sites[3], 0).flags, 0);
    wake_rules_reset(&rules);
    assert_int_equal(wake_rules_judge(&rules, &sites[3], 0).flags, WAKE_FLAG_PRINT);
}

static void a_deadline_or_a_limit_makes_a_site_ask(void **state)
{
    WAKE_SCOPED_RULES rules = {0};
    (void)state;
    parse(&rules, "module net +p; func up =_; line 10 -p");
    wake_rules_at(&rules, 0)->limit = wake_rules_at(&rules, 0)->period_ms = 5;
    wake_rules_at(&rules, 2)->deadline = 100;
    assert_int_equal(wake_rules_judge(&rules, &sites[2], 0).flags, WAKE_FLAG_PRINT | WAKE_FLAG_ASK);
    assert_int_equal(wake_rules_judge(&rules, &sites[3], 0).limit, 0);
    assert_int_equal(wake_rules_judge(&rules, &sites[0], WAKE_FLAG_PRINT).flags, WAKE_FLAG_ASK);
    assert_int_equal(wake_rules_expire(&rules, 99), 0);
    assert_int_equal(wake_rules_expire(&rules, 100), 1);
    assert_int_equal(wake_rules_judge(&rules, &sites[0], WAKE_FLAG_PRINT).flags, WAKE_FLAG_PRINT);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(speaks_the_kernels_language),
        cmocka_unit_test(departs_from_the_kernel_as_documented),
        cmocka_unit_test(selects_by_level_detail_and_mask),
        cmocka_unit_test(short_forms_set_p_exactly),
        cmocka_unit_test(points_at_the_bad_word),
        cmocka_unit_test(only_the_program_names_its_output),
        cmocka_unit_test(many_stars_do_not_explode),
        cmocka_unit_test(a_site_meets_few_of_many_wildcard_rules),
        cmocka_unit_test(forgetting_changes_no_verdict_and_bounds_the_list),
        cmocka_unit_test(a_wildcard_overrides_the_names_that_it_matches),
        cmocka_unit_test(rules_from_the_start_are_never_forgotten),
        cmocka_unit_test(a_deadline_or_a_limit_makes_a_site_ask),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
