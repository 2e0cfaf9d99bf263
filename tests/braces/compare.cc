/* Runs the sites of generate.py with random values. Before each, it logs the text of {fmt}. */
#include <wakelog.hpp>

#define FMT_HEADER_ONLY
#include <fmt/format.h>

#include <cmath>
#include <cstdio>
#include <cstring>
#include <limits>
#include <random>

using int128 = __int128_t;
using uint128 = __uint128_t;

struct Point {
    double x;
};

template <> struct fmt::formatter<Point> : fmt::formatter<double> {
    auto format(Point point, format_context &context) const
    {
        return formatter<double>::format(point.x, context);
    }
};

static std::mt19937_64 dice;
static constexpr bool is_current = FMT_VERSION >= 120000;

static int amount()
{
    return static_cast<int>(dice() % 24);
}

template <class T> static T any_real()
{
    using limits = std::numeric_limits<T>;
    static const T edges[] = {0,
                              limits::min(),
                              limits::max(),
                              limits::denorm_min(),
                              limits::infinity(),
                              limits::quiet_NaN(),
                              T(0.5),
                              T(2.5),
                              T(999999.5),
                              T(9.9999999)};
    /* The widest long doubles take milliseconds each. */
    int range = dice() % 64 ? std::min(limits::max_exponent, 1024) : limits::max_exponent;
    int exponent = static_cast<int>(dice() % (2 * range)) - range;
    switch (dice() % 6) {
    case 0:
        return edges[dice() % std::size(edges)];
    case 1:
        return std::ldexp(T(1), exponent);
    case 2:
        return std::ldexp(T(dice()), exponent - 64);
    case 3:
        return T(dice() % 100000) / T(std::pow(10, dice() % 9));
    case 4:
        /* {fmt} puts a stray 0 before a long double that is just below a power of ten. */
        return T(std::pow(10.0, static_cast<int>(dice() % 50) - 20));
    default:
        return std::ldexp(T(dice()), static_cast<int>(dice() % 80) - 80);
    }
}

static const std::string &any_text()
{
    static const char *const pieces[] = {"a",  "word ", "é",  "界",     "😀",      "\"",   "'",
                                         "\\", "\t",    "{}", "\u200b", "\u00a0", "\x7f", "\xff"};
    static std::string texts[64];
    static size_t next;
    std::string &text = texts[next++ % std::size(texts)];
    text.clear();
    /* {fmt} 12 loses the closing quote of an empty string under {:5?}. */
    for (auto left = dice() % 12 + is_current; left; left--)
        text += pieces[dice() % (std::size(pieces) - !is_current)];
    return text;
}

template <class T> static T any()
{
    if constexpr (std::is_same_v<T, bool>) {
        return dice() % 2;
    } else if constexpr (std::is_same_v<T, char>) {
        return static_cast<char>(dice());
    } else if constexpr (std::is_floating_point_v<T>) {
        T value = any_real<T>();
        if (!is_current && std::is_same_v<T, float> && value >= T(1e7) && value <= T(1e16))
            value = 1 / value;
        /* Under {:a}, {fmt} makes these 8 times too large. */
        if (is_current && sizeof value > 8 && value < std::numeric_limits<T>::min())
            value = 1;
        return dice() % 4 ? value : -value;
    } else if constexpr (std::is_same_v<T, Point>) {
        return {any<double>()};
    } else if constexpr (std::is_same_v<T, const void *>) {
        return reinterpret_cast<T>(any<uintptr_t>());
    } else if constexpr (std::is_same_v<T, const char *>) {
        return any_text().c_str();
    } else if constexpr (std::is_class_v<T>) {
        return dice() % 8 ? T(any_text()) : T("a\0b", 3);
    } else {
        uint128 bits = (uint128(dice()) << 64 | dice()) >> (128 - 8 * sizeof(T));
        bits >>= dice() % (8 * sizeof(T));
        return static_cast<T>(dice() % 4 ? bits : ~bits);
    }
}

static std::string expected;
static int differences;

static void compare(void *, const wake_event *event)
{
    if (expected == std::string_view(event->message, event->length))
        return;
    if (differences++ < 20)
        std::fprintf(stderr, "%s:%d\n  ours  %.300s\n  {fmt} %.300s\n", event->file, event->line,
                     event->message, expected.c_str());
}

template <class... T> static void expect(const char *format, const T &...values)
{
    expected = fmt::vformat(format, fmt::make_format_args(values...));
    WAKE_DEBUG_FMT("{}", expected);
}

#define SITE(...) (expect(__VA_ARGS__), WAKE_INFO_FMT(__VA_ARGS__))

int main(int, char **argv)
{
    void (*const sites[])() = {
#include "sites.inc"
    };
    wake_add_sink(WAKE_LEVEL_INFO, compare, nullptr);
    for (auto site : sites)
        for (int round = std::atoi(argv[1]); round > 0; round--)
            site();
    return differences != 0;
}
