/* The zone reader against the C library's. */
#define _TIME_BITS 64 /* for 32-bit CPUs, since it goes past 2038 */
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include <cmocka.h>

#include "lib/printf/zone.h"

static struct wake_zone zone;

static long offset_by_libc(time_t second)
{
    struct tm local;
    return localtime_r(&second, &local)->tm_gmtoff;
}

/* From 2020 to 2045, past where tables end and rules take over; at each change, to the second. */
static void compare_zone(const char *name)
{
    enum { STEP = 5 * 86400 };
    setenv("TZ", name, 1);
    tzset();
    assert_true(wake_zone_load(&zone));
    for (int64_t day = INT64_C(1577836800); day < INT64_C(2366841600); day += STEP) {
        int64_t before = day, after = day + STEP;
        while (after - before > 1 && offset_by_libc(before) != offset_by_libc(after)) {
            int64_t middle = (before + after) / 2;
            *(offset_by_libc(middle) == offset_by_libc(before) ? &before : &after) = middle;
        }
        assert_int_equal(wake_zone_offset(&zone, before), offset_by_libc(before));
        assert_int_equal(wake_zone_offset(&zone, after), offset_by_libc(after));
    }
}

static void zone_files_agree(void **state)
{
    (void)state;
    static const char *const names[] = {
        "UTC",          "Europe/Berlin",     ":America/New_York", "Europe/Dublin",
        "Asia/Kolkata", "Africa/Casablanca", "America/Nuuk",      "Australia/Lord_Howe",
        "Asia/Gaza",    "America/Santiago",  "Pacific/Chatham",   "/usr/share/zoneinfo/Asia/Tokyo"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        compare_zone(names[i]);
}

static void posix_rules_agree(void **state)
{
    (void)state;
    static const char *const names[] = {"",
                                        "XYZ-5:45",
                                        "CET-1CEST,M3.5.0,M10.5.0/3",
                                        "<-03>3<-02>2,M12.1.6/-1:30:15,M2.5.1/26",
                                        "AAA5BBB,J59/0,J300",
                                        "AAA5BBB,J60,299/23"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        compare_zone(names[i]);
}

static void what_is_no_zone_is_refused(void **state)
{
    (void)state;
    static const char *const names[] = {"No/Where", "Europe", "/dev/zero", "AAA5BBB,M13.1.0,J1"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        setenv("TZ", names[i], 1);
        assert_false(wake_zone_load(&zone));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(zone_files_agree),
        cmocka_unit_test(posix_rules_agree),
        cmocka_unit_test(what_is_no_zone_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
