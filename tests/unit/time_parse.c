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

static void a_time_without_a_zone_is_local(void **state)
{
    (void)state;
    setenv("TZ", "CET-1CEST,M3.5.0,M10.5.0/3", 1);
    assert_int_equal(parsed("2026-12-25 12:30:42"), NOW);
    assert_int_equal(parsed("2026-07-01"), parsed("2026-06-30T22:00Z"));
    assert_refused("2026-10-25 02:30");
    assert_int_equal(parsed("2026-10-25 02:30 CEST"), parsed("2026-10-25T00:30Z"));
    assert_int_equal(parsed("2026-10-25 02:30 CET"), parsed("2026-10-25T01:30Z"));
    assert_refused("2026-03-29 02:30");
    setenv("TZ", "CST-8", 1);
    assert_int_equal(parsed("Fri Dec 25 19:30:42 CST 2026"), NOW);
    setenv("TZ", "<+14>-14", 1);
    assert_int_equal(parsed("today"), parsed("2026-12-26T00:00+14"));
}

static void the_forms_of_journalctl_and_date_are_taken(void **state)
{
    (void)state;
    static const char *const same[][2] = {
        {"12:30:42", "now"},
        {"9:05", "2026-12-25T08:05Z"},
        {"3pm", "2026-12-25T14:00Z"},
        {"12am", "today"},
        {"Yesterday", "2026-12-23T23:00Z"},
        {"yesterday 14:00", "2026-12-24T13:00Z"},
        {"noon tomorrow", "2026-12-26T11:00Z"},
        {"13:30:42 UTC+2", "now"},
        {"17:00:42 +5:30", "now"},
        {"01:30:42 Etc/GMT+10", "now"},
        {"today UTC", "2026-12-25Z"},
        {"Fri 2026-12-25 12:30:42 CET", "now"},
        {"Fri Dec 25 12:30:42 PM CET 2026", "now"},
        {"Fri, 25 Dec 2026 11:30:42 +0000", "now"},
        {"Fri 25 Dec 2026 03:30:42 AM PST", "now"},
        {"December 25, 2026 12:30:42", "now"},
        {" Dec 25 12:30:42\r\n", "now"},
        {"Dec 31", "2025-12-31"},
        {"26-12-25", "today"},
        {"20261225", "today"},
        {"2026/12/25", "today"},
        {"12/25/2026", "today"},
        {"friday", "today"},
        {"last friday", "2026-12-18"},
        {"last monday", "2026-12-21"},
        {"next friday", "2027-01-01"},
        {"last week", "7d"},
        {"-5 min", "5 mins ago"},
        {"now - 1 hour", "1hr"},
        {"3h 30min left", "+210m"},
        {"1 year ago", "12 months ago"},
    };
    setenv("TZ", "CET-1", 1);
    for (size_t i = 0; i < sizeof same / sizeof *same; i++)
        if (parsed(same[i][0]) != parsed(same[i][1]))
            fail_msg("'%s' is not '%s'", same[i][0], same[i][1]);
    assert_int_equal(parsed("2026-12-25 20:30:42 Asia/Tokyo"), NOW);
    assert_int_equal(parsed("12:30:42"), NOW);
}

static void nonsense_is_refused(void **state)
{
    (void)state;
    static const char *const texts[] = {"",
                                        "5",
                                        "1798198242000",
                                        "01/02/2026",
                                        "Mon 2026-12-25",
                                        "Dec",
                                        "13pm",
                                        "11:30 Mars/Olympus",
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
        cmocka_unit_test(a_time_without_a_zone_is_local),
        cmocka_unit_test(the_forms_of_journalctl_and_date_are_taken),
        cmocka_unit_test(nonsense_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
