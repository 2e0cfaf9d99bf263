/* Capture and rendering, against the C library's snprintf. */
#include <errno.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>
#include <wchar.h>

#include <cmocka.h>

#include "../programs/random_format.h"
#include "lib/printf/capture.h"
#include "lib/printf/escape.h"
#include "lib/printf/line.h"
#include "lib/printf/payload.h"
#include "lib/printf/type_list.h"

#pragma GCC diagnostic ignored "-Wformat-nonliteral"

static struct wake_site_info site = {.file = "core/port.c",
                                     .func = "port_event",
                                     .module = "ipoib",
                                     .class_name = "",
                                     .line = 358,
                                     .level = WAKE_LEVEL_DEBUG};
static struct wake_buffer payload, text;
static int caller_error;

static struct wake_entry captured_entry(void)
{
    assert_int_equal(payload.length % 8, 0);
    assert_true(payload.length / 8 < WAKE_RECORD_WORDS_MAX);
    return (struct wake_entry){
        &site, (void *)payload.data, payload.length / 8, 1798198242123456789, 4711, 4713, {0}};
}

static const char *render_captured(void)
{
    struct wake_entry entry = captured_entry();
    text.length = 0;
    assert_true(wake_render_message(&text, &entry));
    return wake_buffer_text(&text);
}

static void capture(const char *format, va_list arguments)
{
    site.format = format;
    payload.length = 0;
    va_list copy;
    va_copy(copy, arguments);
    wake_capture(&payload,
                 &(struct wake_capture_request){format, site.traits, caller_error, NULL, 0, NULL},
                 &(struct wake_arguments){.list = &copy});
    va_end(copy);
}

static const char *message(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    capture(format, arguments);
    va_end(arguments);
    return render_captured();
}

static const char *line_of_captured(unsigned flags)
{
    struct wake_entry entry = captured_entry();
    text.length = 0;
    assert_true(wake_render_line(&text, &entry, flags));
    return wake_buffer_text(&text);
}

static void assert_plan_changes_nothing(void)
{
    struct wake_step steps[64];
    assert_true(wake_plan_capacity(&site) <= 64);
    struct wake_plan plan = wake_plan_make(&site, steps);
    struct wake_entry entry = captured_entry();
    static struct wake_buffer planned;
    static struct wake_stamp stamp;
    planned.length = 0;
    char space[128];
    WAKE_SCOPED_BUFFER label = WAKE_BUFFER_IN(space);
    wake_render_label(&label, &site);
    assert_true(
        wake_render_planned_line(&planned, &entry, &stamp, label.data, label.length, &plan));
    assert_string_equal(wake_buffer_text(&planned), line_of_captured(0));
    if (entry.words--)
        assert_false(wake_render_body(&planned, &entry, &plan));
}

static void assert_as_snprintf(const char *format, ...)
{
    static char expected[8192];
    va_list arguments;
    va_start(arguments, format);
    capture(format, arguments);
    errno = caller_error;
    int length = vsnprintf(expected, sizeof expected, format, arguments);
    va_end(arguments);
    assert_in_range(length, 0, sizeof expected - 1);
    if (length > 0 && expected[length - 1] == '\n')
        expected[--length] = '\0';
    const char *actual = render_captured();
    if (text.length != (size_t)length || memcmp(actual, expected, text.length) != 0)
        fail_msg("'%s' gave '%s', not '%s'", format, actual, expected);
    assert_plan_changes_nothing();
}

static void random_formats_agree_with_snprintf(void **state)
{
    (void)state;
    const char *rounds = getenv("WAKELOG_TEST_ROUNDS");
    for (long round = rounds ? strtol(rounds, NULL, 10) : 200000; round > 0; round--) {
        struct random_call call = random_call();
        caller_error = call.error;
        site.traits = round % 16 || strchr(call.format, 's') ? 0 : WAKE_TRAIT_OTHER_LIBC;
        site.traits |= round % 3 ? WAKE_TRAIT_PACKED : 0;
        assert_as_snprintf(call.format, RANDOM_ARGUMENTS(call));
    }
    site.traits = 0;
}

static void doubles_are_exact_to_the_last_digit(void **state)
{
    (void)state;
    for (int round = 0; round < 3000; round++) {
        double value = random_double();
        assert_as_snprintf("%.1100f %.800e %.800g %.0f %.17g", value, value, value, value, value);
    }
    assert_as_snprintf("%.1074f %.1073f", 0x1.fffffffffffffp-1022, 5e-324);
}

static void rare_conversions_agree_with_snprintf(void **state)
{
    (void)state;
    caller_error = ENOENT;
    assert_as_snprintf("%Lf %d %20.3Le %-9Lg|%La %s", 1.5L, 7, -1e4000L, 0.1L, 3.0L, "end");
    assert_as_snprintf("%ls %5lc %-8.2ls|%S %C %ls", L"wide", (wint_t)'w', L"wide", L"S",
                       (wint_t)'C', NULL);
    assert_as_snprintf("%#m %20m %.4m %qd %Zu %Ld", 1LL << 40, (size_t)-1, -5LL);
    assert_as_snprintf("%y %-5y %#+08.3y %d", 4);
    assert_as_snprintf("%c|%3c", 0, 0);
    assert_as_snprintf("%2$s %1$d %2$.2s %3$f %1$#x", 255, "second", 2.5);
    assert_as_snprintf("%3$*1$.*2$f|%4$Lg|%5$-*1$s|%m|%%", -12, 2, 3.14159, 2.0L, "x");
    assert_string_equal(message("%b %#b %#010B %w8d %w64u", 5, 5, 5, 255, ~0ULL),
                        "101 0b101 0B00000101 -1 18446744073709551615");
    assert_string_equal(message("%ls %.3ls", L"\u00e9\u20ac\U0001f600", L"\u00e9\u20ac"),
                        "\u00e9\u20ac\U0001f600 \u00e9");
    assert_string_equal(message("%d is 100%", 1), "1 is 100%");
}

static void percent_n_writes_nothing(void **state)
{
    (void)state;
    int count = -1;
    assert_string_equal(message("ab%n%d", &count, 3), "ab3");
    assert_int_equal(count, -1);
}

static void nothing_is_read_beyond_a_precision(void **state)
{
    (void)state;
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    char *pages = mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    char *end = pages + page;
    assert_int_equal(mprotect(end, page, PROT_NONE), 0);
    memset(pages, 'x', page);
    assert_string_equal(message("%.4s %.*s %.0s|", end - 4, 2, end - 2, end), "xxxx xx |");
    assert_string_equal(message("%2$.*1$s", 3, end - 3), "xxx");
    assert_int_equal(strlen(message("%.4096s", end - 4096)), 4096);
    assert_as_snprintf("%p", end);
    assert_string_equal(message("%.2ls", wmemset((wchar_t *)(void *)end - 2, L'w', 2)), "ww");
    munmap(pages, 2 * page);
}

static const char *repeated(size_t count)
{
    static char bytes[(1 << 20) + 1];
    memset(bytes, 'x', sizeof bytes - 1);
    return bytes + sizeof bytes - 1 - count;
}

static void long_strings_are_cut_with_a_mark(void **state)
{
    (void)state;
    const char *whole = repeated(4096);
    assert_int_equal(strlen(message("%s%s%s%s", whole, whole, whole, whole)), 16384);
    assert_string_equal(message("%s %d", repeated(4097), 7) + 4096, WAKE_CUT_MARK " 7");
    assert_string_equal(message("%s %d", repeated(1 << 20), 7) + 4096, WAKE_CUT_MARK " 7");
    message("%s%s%s%s%s %s %d", whole, whole, whole, whole, whole, "short", 7);
    assert_string_equal(strchr(text.data, '.'), WAKE_CUT_MARK " short 7");
}

static void absurd_formats_stay_bounded(void **state)
{
    (void)state;
    static const char *const formats[] = {"%*d", "%.*d", "%2000000000d%d", "%99999999999999999999d",
                                          "%.*f"};
    for (size_t i = 0; i < sizeof formats / sizeof *formats; i++)
        assert_string_equal(message(formats[i], INT32_MAX, 1, 1.0) + WAKE_MESSAGE_MAX,
                            WAKE_CUT_MARK);

    WAKE_SCOPED_BUFFER format = {0};
    for (int i = 0; i < 5000; i++)
        wake_buffer_add_text(&format, "%1$d%2$s");
    message(wake_buffer_text(&format), 1, repeated(300));
    assert_string_equal(text.data + text.length - strlen(WAKE_CUT_MARK), WAKE_CUT_MARK);
}

static void a_short_payload_is_refused(void **state)
{
    (void)state;
    message("%*d %s %f", 3, 4, "more than one word", 1.0);
    struct wake_entry entry = captured_entry();
    while (entry.words-- > 0)
        assert_false(wake_render_message(&text, &entry));
}

static void lines_have_the_usual_prefix_or_the_kernels(void **state)
{
    (void)state;
    message("port %d\n", 3);
    assert_string_equal(line_of_captured(WAKE_FLAGS_ON),
                        "2026-12-25T11:30:42.123456789Z 4711/4713 debug ipoib port.c:358 "
                        "port_event: port 3\n");
    assert_string_equal(line_of_captured(WAKE_FLAGS_ALL),
                        "[4713] ipoib:port_event:core/port.c:358: port 3\n");
    assert_string_equal(line_of_captured(WAKE_FLAG_THREAD), "[4713] port 3\n");
    assert_string_equal(line_of_captured(WAKE_FLAG_FUNCTION), "port_event: port 3\n");
}

static void dates_agree_with_gmtime(void **state)
{
    (void)state;
    for (uint64_t second = 0; second < UINT64_MAX / 1000000000; second += 86399) {
        char expected[40];
        struct tm date;
        strftime(expected, sizeof expected, "%FT%T.000000007Z",
                 gmtime_r(&(time_t){(time_t)second}, &date));
        text.length = 0;
        wake_render_time(&text, second * 1000000000 + 7);
        assert_string_equal(wake_buffer_text(&text), expected);
    }
}

static void logged_text_stays_text(void **state)
{
    (void)state;
    message("%s%c", "a\n-- b\r\t\033[2J\x7f \xc2\x9b \xff\xc0\xaf\xed\xa0\x80 \u2028 \u00e9\xe2",
            0);
    site.module = "m\n\033";
    assert_string_equal(line_of_captured(WAKE_FLAG_MODULE),
                        "m\\n\\x1b: a\n    -- b\\r\\t\\x1b[2J\\x7f \\xc2\\x9b "
                        "\\xff\\xc0\\xaf\\xed\\xa0\\x80 \\xe2\\x80\\xa8 \u00e9\\xe2\\x00\n");
    site.module = "ipoib";
}

static const char *dump(const void *bytes, size_t length)
{
    site.format = "100% mad";
    site.kind = WAKE_KIND_HEX_;
    payload.length = 0;
    wake_capture_bytes(&payload, bytes, length);
    render_captured();
    site.kind = WAKE_KIND_LOG_;
    return text.data;
}

static void escaping_is_safe_at_the_end_of_a_buffer(void **state)
{
    (void)state;
    for (size_t left = 3; left < 100; left++) {
        WAKE_SCOPED_BUFFER out = {0};
        assert_non_null(wake_buffer_reserve(&out, 1000));
        size_t start = out.length = out.capacity - left;
        wake_buffer_add_text(&out, "\x1a\nb");
        wake_escape_lines(&out, start);
        assert_string_equal(wake_buffer_text(&out) + start, "\\x1a\n    b");
    }
}

static void bytes_are_shown_as_a_hex_dump(void **state)
{
    (void)state;
    assert_string_equal(
        dump("0123456789abcde\n\0\xff", 18),
        "100% mad (18 bytes)\n"
        "0000  30 31 32 33 34 35 36 37 38 39 61 62 63 64 65 0a  |0123456789abcde.|\n"
        "0010  00 ff                                            |..|");
    assert_string_equal(dump(NULL, 0), "100% mad (0 bytes)");
    assert_string_equal(dump(NULL, 1), "100% mad (1 byte) (null)");
    assert_string_equal(strrchr(dump(repeated(1 << 20), 1 << 20), '\n'), "\n" WAKE_CUT_MARK);
}

static void types_are_listed_in_the_order_of_the_payload(void **state)
{
    (void)state;
    const enum wake_type expected[] = {
        WAKE_TYPE_INT8, WAKE_TYPE_WIDTH,  WAKE_TYPE_PRECISION, WAKE_TYPE_STRING,
        WAKE_TYPE_NONE, WAKE_TYPE_UINT64, WAKE_TYPE_ERRNO,     WAKE_TYPE_LONG_DOUBLE_AS_TEXT};
    struct wake_site_info info = {.format = "%hhd %*.*s %% %llx %m %Lf end",
                                  .kind = WAKE_KIND_LOG_};
    struct wake_type_list types = wake_site_types(&info);
    struct wake_parameter next = {0};
    for (size_t i = 0; i < sizeof expected / sizeof *expected; i++) {
        assert_true(wake_next_type(&types, &next));
        assert_int_equal(next.type, expected[i]);
    }
    assert_false(wake_next_type(&types, &next));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(types_are_listed_in_the_order_of_the_payload),
        cmocka_unit_test(random_formats_agree_with_snprintf),
        cmocka_unit_test(doubles_are_exact_to_the_last_digit),
        cmocka_unit_test(rare_conversions_agree_with_snprintf),
        cmocka_unit_test(percent_n_writes_nothing),
        cmocka_unit_test(nothing_is_read_beyond_a_precision),
        cmocka_unit_test(long_strings_are_cut_with_a_mark),
        cmocka_unit_test(absurd_formats_stay_bounded),
        cmocka_unit_test(a_short_payload_is_refused),
        cmocka_unit_test(lines_have_the_usual_prefix_or_the_kernels),
        cmocka_unit_test(dates_agree_with_gmtime),
        cmocka_unit_test(logged_text_stays_text),
        cmocka_unit_test(escaping_is_safe_at_the_end_of_a_buffer),
        cmocka_unit_test(bytes_are_shown_as_a_hex_dump),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
