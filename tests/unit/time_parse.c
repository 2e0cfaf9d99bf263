/* The times of --since and --until. */
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

#include "tool/base/time_parse.h"

#define SECOND UINT64_C(1000000000)
#define NOW (1798198242 * SECOND) /* 2026-12-25T11:30:42Z */

static uint64_t parsed(const char *text)
{
    uint64_t ns = 0;
    const char *fault = time_parse(text, NOW, &ns);
    if (fault)
        fail_msg("'%s': %s", text, fault);
    return ns;
}

static void assert_refused(const char *text)
{
    uint64_t ns;
    if (!time_parse(text, NOW, &ns))
        fail_msg("'%s' was accepted", text);
}

static void absolute_times_are_exact(void **state)
{
    (void)state;
    assert_int_equal(parsed("2026-12-25T11:30:42.123456789Z"), NOW + 123456789);
    assert_int_equal(parsed("2026-12-25 12:30:42.5+01:00"), NOW + SECOND / 2);
    assert_int_equal(parsed("2026-12-25T06:00-0530"), NOW - 42 * SECOND);
    assert_int_equal(parsed("2026-12-25 11:30:42 UTC"), NOW);
    assert_int_equal(parsed("@1798198242.000000001"), NOW + 1);
    assert_int_equal(parsed("1798198242000000001"), NOW + 1);
    assert_int_equal(parsed("1798198242"), NOW);
    assert_int_equal(parsed("1798198242.5"), parsed("2026-12-25T11:30:42,5+00:00"));
    assert_int_equal(parsed("1900-01-01Z"), 0);
    assert_int_equal(parsed("9999-01-01Z"), UINT64_MAX);
}

static void ages_count_back_from_now(void **state)
{
    (void)state;
    assert_int_equal(parsed("now"), NOW);
    assert_int_equal(parsed("90s"), NOW - 90 * SECOND);
    assert_int_equal(parsed("-5m"), NOW - 300 * SECOND);
    assert_int_equal(parsed("1h30m"), parsed("1.5 hours ago"));
    assert_int_equal(parsed("1.5ms"), NOW - 1500000);
    assert_int_equal(parsed("+2d"), NOW + 2 * 86400 * SECOND);
    assert_int_equal(parsed("99999999999999999999999w"), 0);
}

static void a_time_without_a_zone_is_taken_only_where_it_has_one_meaning(void **state)
{
    (void)state;
    setenv("TZ", "UTC0", 1);
    assert_int_equal(parsed("2026-12-25 11:30:42"), NOW);
    setenv("TZ", "CET-1", 1);
    assert_refused("2026-12-25 11:30:42");
    assert_refused("2026-12-25");
}

static void nonsense_is_refused(void **state)
{
    (void)state;
    static const char *const texts[] = {"",
                                        "5",
                                        "1798198242000",
                                        "11:30",
                                        "12/25/2026",
                                        "5x",
                                        "5M",
                                        "m",
                                        "+5m ago",
                                        "5m later",
                                        "@",
                                        "@1x",
                                        "@99999999999999",
                                        "2026-02-30Z",
                                        "2026-13-01Z",
                                        "2026-12-25T24:00Z",
                                        "2026-12-25T11Z",
                                        "2026-12-25T11:30:61Z",
                                        "2026-12-25T11:30+25:00",
                                        "2026-12-25T11:30Zx"};
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++)
        assert_refused(texts[i]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(absolute_times_are_exact),
        cmocka_unit_test(ages_count_back_from_now),
        cmocka_unit_test(a_time_without_a_zone_is_taken_only_where_it_has_one_meaning),
        cmocka_unit_test(nonsense_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
