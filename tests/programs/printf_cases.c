/* Traces messages, and writes what snprintf makes of each on standard output. */
#include <errno.h>
#include <inttypes.h>
#include <locale.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>
#include <wchar.h>

#include <wakelog.h>

#include "random_format.h"

static void expect_list(const char *format, va_list arguments)
{
    char text[8192];
    int error = errno;
    int length = vsnprintf(text, sizeof text, format, arguments);
    fwrite(text, 1, (size_t)length, stdout);
    if (!length || text[length - 1] != '\n')
        putchar('\n');
    errno = error;
}

static void expect(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    expect_list(format, arguments);
    va_end(arguments);
}

#define BOTH(...)               \
    do {                        \
        WAKE_INFO(__VA_ARGS__); \
        expect(__VA_ARGS__);    \
    } while (0)

static void both_through_vlog(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    wake_vlog(WAKE_LEVEL_INFO, "random", format, arguments);
    va_end(arguments);
    va_start(arguments, format);
    expect_list(format, arguments);
    va_end(arguments);
}

static void random_values_at_sites(void)
{
    uint64_t wide = random_integer();
    int number = (int)random_integer(), extent = random_below(40) - 15;
    double real = random_double();
    const char *text = random_string();
    BOTH("%d%d %u %#x", number, extent, (unsigned)number, (unsigned)wide);
    BOTH("%hhx %hd %c 100%%", (unsigned char)number, (short)number, (char)number);
    BOTH("%zu %jd %016" PRIx64 " %p", (size_t)wide, (intmax_t)wide, wide, (void *)wide);
    BOTH("%*d|%-*.*s|", extent, number, extent, extent, text);
    BOTH("%s %.2f %d", text, real, number);
    BOTH("%g %d %e %f %s\n", real, number, (float)real, real, text);
    BOTH("%Lf %d %ls %a", (long double)real, number, L"wide", real);
    BOTH("%d %d %d %d %d %d %d %" PRId64 " %s", 1, 2, 3, 4, 5, 6, number, (int64_t)wide, text);
}

/* More formats than wake_vlog has sites for, so that the shared site is tried too. */
static void random_cases(void)
{
    for (int round = 0; round < 15000; round++) {
        struct random_call call = random_call();
        errno = call.error;
        both_through_vlog(call.format, RANDOM_ARGUMENTS(call));
        if (round % 10 == 0)
            random_values_at_sites();
    }
}

static void awkward_cases(void)
{
    struct __attribute__((packed)) {
        unsigned state : 3;
        int offset : 5;
        uint64_t guid;
        uint8_t name[8];
    } port = {5, -3, UINT64_MAX, "mlx5_0"};
    BOTH("%u %d %" PRIx64 " %s", port.state, port.offset, port.guid, port.name);
    memset(port.name, 'X', sizeof port.name);

    char *freed = strdup("soon freed");
    BOTH("%s", freed);
    explicit_bzero(freed, strlen(freed));
    free(freed);

    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    char *pages = mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    char *end = (char *)memset(pages, 'e', page) + page;
    mprotect(end, page, PROT_NONE);
    WAKE_INFO("%.4s %.*s", end - 4, 4, end - 4);
    puts("eeee eeee");
    BOTH("%p", end);

    const char *volatile nothing = NULL;
    BOTH("%s %.3s|", nothing, nothing);
    BOTH("%2$s %1$d", 1, "second");
    BOTH("two newlines\n\n");
}

static void *report_error(void *unused)
{
    errno = ENOTDIR;
    WAKE_ERROR("%m");
    printf("%s\n", errno == ENOTDIR ? "Not a directory" : "errno was changed");
    return unused;
}

static void errno_cases(void)
{
    pthread_t thread;
    report_error(NULL);
    pthread_create(&thread, NULL, report_error, NULL);
    pthread_join(thread, NULL);
}

static void long_cases(void)
{
    static char huge[1 << 20];
    memset(huge, 'x', sizeof huge - 1);
    const char *whole = huge + sizeof huge - 1 - 4096;
    WAKE_INFO("%s %d", huge, 42);
    printf("%s...[cut] 42\n", whole);
    WAKE_INFO("%s %s %s %s", whole, whole, whole, whole);
    printf("%s %s %s %s\n", whole, whole, whole, whole);
    WAKE_INFO("%s%s%s%s%s %s", whole, whole, whole, whole, whole, "kept");
    printf("%s%s%s%s%.256s...[cut] kept\n", whole, whole, whole, whole, whole);
    BOTH("next %d", 1);
}

static void locale_cases(void)
{
    if (!setlocale(LC_ALL, "") || *localeconv()->decimal_point != ',')
        exit(1);
    errno = ENOENT;
    WAKE_INFO("%'d %.1f %.1Lf %a %m", 1234567, 1.5, 1.5L, 1.5);
    puts(*localeconv()->decimal_point == ',' ? "1234567 1.5 1.5 0x1.8p+0 No such file or directory"
                                             : "the locale was changed");
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*run)(void);
    } cases[] = {{"random", random_cases},
                 {"awkward", awkward_cases},
                 {"errno", errno_cases},
                 {"long", long_cases},
                 {"locale", locale_cases}};
    for (size_t i = 0; argc == 2 && i < sizeof cases / sizeof *cases; i++) {
        if (strcmp(argv[1], cases[i].name) == 0) {
            cases[i].run();
            return 0;
        }
    }
    return 2;
}
