/* The sizes that WAKELOG_SIZE and --rotate take. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "lib/base/size.h"

static void every_spelling_gives_the_same_size(void **state)
{
    (void)state;
    static const char *const texts[] = {"64M",   "64m",  "64mb",   "64MB",     "64MiB",
                                        "64mib", "64Mi", "65536K", "67108864", "67108864b"};
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) {
        uint64_t size = 0;
        assert_true(wake_parse_size(texts[i], 64 << 20, &size));
        assert_int_equal(size, 64 << 20);
        assert_false(wake_parse_size(texts[i], (64 << 20) - 1, &size));
    }
    uint64_t size = 0;
    assert_true(wake_parse_size("2T", UINT64_MAX, &size));
    assert_int_equal(size, UINT64_C(2) << 40);
}

static void other_texts_are_refused(void **state)
{
    (void)state;
    static const char *const texts[] = {"",   "M",   "-1",   " 1",        "1.5M",
                                        "9X", "1iB", "1MBB", "16777216T", "18446744073709551616"};
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) {
        uint64_t size = 0;
        assert_false(wake_parse_size(texts[i], UINT64_MAX, &size));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_spelling_gives_the_same_size),
        cmocka_unit_test(other_texts_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
