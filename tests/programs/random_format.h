/* Seeded random printf formats, with arguments to match. */
#ifndef RANDOM_FORMAT_H
#define RANDOM_FORMAT_H

#include <math.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum { CONVERSIONS_MAX = 4 };

struct random_call {
    char format[256];
    uint64_t words[3 * CONVERSIONS_MAX];
    double reals[CONVERSIONS_MAX];
    size_t word_count, real_count;
    int error;
};

static uint64_t random_state = 1;

static inline uint64_t random_word(void)
{
    random_state ^= random_state << 13;
    random_state ^= random_state >> 7;
    random_state ^= random_state << 17;
    return random_state;
}

static inline int random_below(size_t limit)
{
    return (int)((random_word() >> 16) % limit);
}

#define RANDOM_OF(array) ((array)[random_below(sizeof(array) / sizeof *(array))])

static inline uint64_t random_integer(void)
{
    static const uint64_t edges[] = {
        0,     1,         9,        10,         127,       128,        255,
        65535, INT32_MAX, 1U << 31, UINT32_MAX, INT64_MAX, 1ULL << 63, 10000000000000000000U};
    uint64_t value = random_below(3) ? random_word() >> random_below(64) : RANDOM_OF(edges);
    return random_below(4) ? value : -value;
}

static inline double random_double(void)
{
    static const double edges[] = {
        0,        0.5,     1.5,    2.5,  0.125, 0.05,   9.5,
        999999.5, 0.00001, 0.0001, 1e15, 1e100, 5e-324, 1.7976931348623157e308,
        INFINITY, NAN};
    uint64_t bits = random_word();
    double value;
    memcpy(&value, &bits, sizeof value);
    int sort = random_below(4);
    if (sort == 0)
        value = RANDOM_OF(edges);
    else if (sort == 1)
        value = (double)random_below(2000000) / (1 << random_below(16));
    else if (sort == 2)
        value = (double)(bits >> random_below(64)) / 1e6;
    return random_below(3) ? value : -value;
}

static inline const char *random_string(void)
{
    static const char *const strings[] = {
        NULL,          "",           "a",
        "mlx5_0",      "two\nlines", "caf\xc3\xa9",
        "\033[2J\xff", "100%d",      "a rather longer piece of text"};
    return RANDOM_OF(strings);
}

static inline void extend_format(struct random_call *call, const char *text)
{
    size_t used = strlen(call->format);
    snprintf(call->format + used, sizeof call->format - used, "%s", text);
}

static inline void add_random_extent(struct random_call *call)
{
    char digits[16];
    if (random_below(3)) {
        snprintf(digits, sizeof digits, "%d", random_below(random_below(20) ? 24 : 400));
        extend_format(call, digits);
    } else {
        extend_format(call, "*");
        call->words[call->word_count++] = (uint64_t)(random_below(50) - 20);
    }
}

static inline void add_random_conversion(struct random_call *call)
{
    static const char *const flags[] = {"#", "0", "-", "+", " ", "'"};
    static const char *const sizes[] = {"", "", "", "hh", "h", "l", "ll", "j", "z", "t"};
    static const char letters[] = "ddiuuoxxXcsssppeEfffFggGaAm%";
    char letter[] = {letters[random_below(sizeof letters - 1)], '\0'};

    extend_format(call, "%");
    while (*letter != '%' && random_below(5) < 2)
        extend_format(call, RANDOM_OF(flags));
    if (*letter != '%' && random_below(3) == 0)
        add_random_extent(call);
    if (*letter != '%' && random_below(3) == 0) {
        extend_format(call, ".");
        if (random_below(8))
            add_random_extent(call);
    }
    if (strchr("diuoxX", *letter))
        extend_format(call, RANDOM_OF(sizes));
    extend_format(call, letter);

    if (*letter == 's')
        call->words[call->word_count++] = (uintptr_t)random_string();
    else if (strchr("eEfFgGaA", *letter))
        call->reals[call->real_count++] = random_double();
    else if (*letter != 'm' && *letter != '%')
        call->words[call->word_count++] = random_integer();
}

static inline struct random_call random_call(void)
{
    static const char *const texts[] = {"", "", " ", "port ", ": 0x", "\n", "\t", "$5 "};
    struct random_call call = {.error = random_below(140)};
    for (int count = random_below(CONVERSIONS_MAX + 1); count > 0; count--) {
        extend_format(&call, RANDOM_OF(texts));
        add_random_conversion(&call);
    }
    extend_format(&call, RANDOM_OF(texts));
    return call;
}

/*
 * The arguments of a call, for a variadic function. On x86-64 and arm64 doubles travel apart from
 * integers and pointers, so this one list serves any order of conversions.
 */
#define RANDOM_ARGUMENTS(call)                                                                 \
    (call).words[0], (call).words[1], (call).words[2], (call).words[3], (call).words[4],       \
        (call).words[5], (call).words[6], (call).words[7], (call).words[8], (call).words[9],   \
        (call).words[10], (call).words[11], (call).reals[0], (call).reals[1], (call).reals[2], \
        (call).reals[3]

#endif
