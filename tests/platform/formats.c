/* Usage: formats ROUNDS
 * Logs seeded random formats, and writes what this platform's printf makes of each. Every argument
 * has its true type, since each CPU passes them in its own way. */
#include <errno.h>
#include <inttypes.h>
#include <stddef.h>
#include <stdlib.h>

#include <wakelog.h>

#include "../programs/random_format.h"

#ifdef _MSC_VER
/* Wine's copy of Microsoft's printf breaks ISO C in many ways, so MinGW's is the judge. It cannot
 * judge what the library leaves to the C runtime: long double, %p, %a and %#g. */
#define printf __mingw_printf
#define vprintf __mingw_vprintf
#define LETTERS "ddiuuoxXcsseEff"
#define JUDGES_ALL 0
#elif defined _WIN32
#define LETTERS "ddiuuoxXcsseEffgGamm"
#else
#define LETTERS "ddiuuoxXcsspeEffgGamm"
#endif

#ifdef _WIN32
#define ERROR_COUNT 100 /* the library has texts for later ones, and the C runtime none */
#else
#define ERROR_COUNT 140
#endif

#ifndef JUDGES_ALL
#define JUDGES_ALL 1
#endif

#define BOTH(...)                 \
    do {                          \
        int error_before = errno; \
        WAKE_INFO(__VA_ARGS__);   \
        printf(__VA_ARGS__);      \
        putchar('\n');            \
        errno = error_before;     \
    } while (0)

static void both_through_vlog(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    wake_vlog(WAKE_LEVEL_INFO, "random", format, arguments);
    va_end(arguments);
    va_start(arguments, format);
    vprintf(format, arguments);
    va_end(arguments);
    putchar('\n');
}

/* MinGW's printf drops the sign of a NaN. */
static double random_real(void)
{
    double value = random_double();
#ifdef _WIN32
    value = value == value ? value : NAN;
#endif
    return value;
}

/* It also strays from ISO C in "% u", in "%#.0o" of 0, and in "%-0a". */
static const char *random_flags(char letter)
{
    static const char *const flags[] = {"", "", "#", "0", "-", "+", " ", "#0", "-+"};
    const char *chosen = RANDOM_OF(flags);
#ifdef _WIN32
    if ((letter == 'u' && *chosen == ' ') || (letter == 'o' && *chosen == '#') || letter == 'a')
        chosen = "";
#endif
    return strchr("csmp", letter) ? "" : chosen;
}

static const char *plain_string(void)
{
    static const char *const strings[] = {"", "a", "mlx5_0", "100%d", "a longer piece of text"};
    return RANDOM_OF(strings);
}

/* The numbers around the value show whether it took the right room in the list. */
#define PASS(value) both_through_vlog(format, 1, width, precision, value, 2, 3LL << 40)

static void pass_integer(const char *format, int width, int precision, const char *size)
{
    uint64_t value = random_integer();
    if (strcmp(size, "l") == 0)
        PASS((long)value);
    else if (strcmp(size, "ll") == 0 || *size == 'j')
        PASS((long long)value);
    else if (*size == 'z' || *size == 't')
        PASS((size_t)value);
    else
        PASS((int)value);
}

static void random_conversion(void)
{
    static const char *const sizes[] = {"", "hh", "h", "l", "l", "ll", "j", "z", "t"};
    char letter = LETTERS[random_below(sizeof LETTERS - 1)], format[64];
    bool is_integer = strchr("diuoxX", letter), is_real = strchr("eEfgGa", letter);
    const char *size = is_integer                                  ? RANDOM_OF(sizes)
                       : is_real && JUDGES_ALL && !random_below(4) ? "L"
                                                                   : "";
    int width = random_below(40) - 15, precision = random_below(30) - 10;
    snprintf(format, sizeof format, "%%d <%%%s*.*%s%c> %%d %%llx", random_flags(letter), size,
             letter);
    errno = random_below(ERROR_COUNT);
    if (is_integer)
        pass_integer(format, width, precision, size);
    else if (*size == 'L')
        PASS((long double)random_real() / 3);
    else if (is_real)
        PASS(random_real());
    else if (letter == 'c')
        PASS('a' + random_below(26));
    else if (letter == 's')
        PASS(plain_string());
    else if (letter == 'p')
        PASS((void *)(uintptr_t)random_integer());
    else
        both_through_vlog(format, 1, width, precision, 2, 3LL << 40);
}

/* Each entry point, often enough to reach the fast path. */
static void random_values_at_sites(void)
{
    uint64_t wide = random_integer();
    long number = (long)random_integer();
    double real = random_real();
    const char *text = plain_string();
    BOTH("%d %u %#x", (int)number, (unsigned)wide, (unsigned)number);
    BOTH("%ld %lu %zu %td", number, (unsigned long)wide, (size_t)wide, (ptrdiff_t)number);
    BOTH("%hhx %" PRId64 " %ld %jd", (unsigned char)number, (int64_t)wide, number, (intmax_t)wide);
    BOTH("%s %.2f %ld %.*s", text, real, number, 3, text);
    if (JUDGES_ALL) {
        BOTH("%ld %p %ld", number, (void *)(uintptr_t)wide, number);
        BOTH("%d %Lg %ls %zx", 1, (long double)real / 3, L"wide", (size_t)number);
    }
    BOTH("%d %ld %g %zd %llu %s %d %e", 1, number, real, (size_t)wide, (unsigned long long)wide,
         text, 2, real);
#ifndef _WIN32 /* a compiler for it knows no %m */
    errno = random_below(140);
    BOTH("%ld %m %d", number, 3);
#endif
}

int main(int count, char **words)
{
    for (long round = count > 1 ? strtol(words[1], NULL, 10) : 0; round > 0; round--) {
        random_conversion();
        if (round % 4 == 0)
            random_values_at_sites();
    }
    return 0;
}
