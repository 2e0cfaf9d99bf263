/*
 * Every macro, in the common part of C and C++ and clean under the strictest warnings, so that any
 * warning is the header's. header.bats checks the records of each function.
 */
#define WAKE_MODULE "suite"
#include "tables.h"

#include <errno.h>
#include <stdint.h>
#ifndef _WIN32
#include <syslog.h>
#endif

#define CODE_LEAST INT64_MIN
#define CODE_MINUS (-1)
#define CODE_FAR 1000000
#define CODE_WIDE 0x100000000
#define CODE_HUGE 0xfedcba9876543210U
#define CODE_PAIR(a, b) ((a)*256 + (b))
WAKE_ENUM(codes, CODE_LEAST, CODE_MINUS, CODE_FAR, CODE_WIDE, CODE_HUGE, CODE_PAIR(1, 2));

#define ALL_COLOURS RED, GREEN, BLUE
enum { ALL_COLOURS };
WAKE_ENUM(colours, ALL_COLOURS);

enum { MODE_NONE = 0, MODE_IN = 1, MODE_OUT = 2, MODE_BOTH = 3 };
WAKE_FLAGS(modes, MODE_NONE, MODE_BOTH, MODE_IN, MODE_OUT);

static int calls;

static int counted(int value)
{
    calls++;
    return value;
}

static void levels(void)
{
    WAKE_ERROR("error");
    WAKE_WARN("warn");
    WAKE_INFO("info");
    WAKE_DEBUG("debug");
    WAKE_TRACE("trace");
    WAKE_LOG(WAKE_LEVEL_INFO, "constant");
    WAKE_LOG(WAKE_LEVEL_INFO + 1U, "computed %d", 4);
}

static void run_time_levels(void)
{
    int level;
    for (level = 0; level <= 6; level++)
        WAKE_LOG(level, "level %d", level);
}

static void classes(void)
{
    WAKE_AT(WAKE_LEVEL_INFO, 9, MAD, "of a class");
    WAKE_AT(WAKE_LEVEL_TRACE, 2, MAD, "switched on by mask %d", 8);
    WAKE_AT(WAKE_LEVEL_TRACE, 2, NONE, "of none");
    WAKE_AT(WAKE_LEVEL_ERROR, 1, NONE, "lowest");
}

static void guards(unsigned char level)
{
    WAKE_INFO("%d %d %d", WAKE_ENABLED(WAKE_LEVEL_INFO), WAKE_ENABLED(WAKE_LEVEL_DEBUG),
              WAKE_ENABLED(level));
}

static void dumps(int level)
{
    static const unsigned char bytes[] = {'h', 'i', 0, 0xff};
    WAKE_HEX(WAKE_LEVEL_INFO, "100% %s", bytes, sizeof bytes);
    WAKE_HEX(WAKE_LEVEL_DEBUG, "starts off", bytes, sizeof bytes);
    WAKE_HEX(level, "empty", bytes, 0);
}

static int marked_scopes(int way_out)
{
    WAKE_SCOPE();
    int result = way_out;
    if (way_out == 0)
        return result;
    {
        WAKE_SCOPE();
        if (way_out == 1)
            goto out;
        WAKE_INFO("inner");
    }
out:
    WAKE_INFO("outer");
    return result;
}

static void marked_by_hand(void)
{
    WAKE_ENTER();
    WAKE_EXIT();
}

static void evaluation(void)
{
    WAKE_TRACE("%d %s", counted(1), WAKE_NAME(port_state, counted(1)));
    WAKE_HEX(WAKE_LEVEL_TRACE, "off", &"abc"[counted(0)], 1);
    WAKE_INFO("off: %d", calls);
    WAKE_INFO("%d %s", counted(1), WAKE_NAME(port_state, counted(1)));
    WAKE_INFO("%s", WAKE_NAME(port_state, calls++));
    WAKE_INFO("on: %d", calls);
    WAKE_LOG(calls++ + 2, "%d", counted(1));
    WAKE_INFO("a level alone: %d", calls);
    if (WAKE_ENABLED(counted(WAKE_LEVEL_INFO)))
        WAKE_INFO("a guard's level: %d", calls);
    errno = EDOM;
    WAKE_ERROR("printed");
    WAKE_INFO("errno kept: %d", errno == EDOM);
}

static void statements(int yes)
{
    if (yes)
        WAKE_INFO("then");
    else
        WAKE_INFO("else");
    if (!yes)
        WAKE_ENTER();
    else
        WAKE_LOG(yes + 2, "second else");
    WAKE_INFO("%d%d%d%d%d%d%d%d %d%d%d%d%d%d%d%d %d%d%d%d%d%d%d%d %d%d%d%d%d%d%d%d", 1, 2, 3, 4, 5,
              6, 7, 8, 2, 3, 4, 5, 6, 7, 8, 9, 3, 4, 5, 6, 7, 8, 9, 0, 4, 5, 6, 7, 8, 9, 0, 1);
    WAKE_INFO("quote \" backslash \\ braces {|} %%= %s %.1f", "text", 2.5);
}

static void enum_names(enum port_state state)
{
    WAKE_INFO("%s %s %s", WAKE_NAME(port_state, state), WAKE_NAME(port_state, 0),
              WAKE_NAME(port_state, PORT_UP));
    WAKE_INFO("%s %s %s", WAKE_NAME(port_state, 42), WAKE_NAME(port_state, -42),
              WAKE_NAME(port_state, UINT64_MAX - 1));
    WAKE_INFO("%s %s %s", WAKE_NAME(codes, INT64_MIN), WAKE_NAME(codes, -1),
              WAKE_NAME(codes, 1000000));
    WAKE_INFO("%s %s %s", WAKE_NAME(codes, 1LL << 32), WAKE_NAME(codes, CODE_HUGE),
              WAKE_NAME(codes, 258));
    WAKE_INFO("[%-6s] [%.2s]", WAKE_NAME(colours, RED), WAKE_NAME(colours, BLUE));
}

static void flag_names(void)
{
    WAKE_INFO("%s %s %s", WAKE_NAME(rights, 0), WAKE_NAME(rights, 0x43), WAKE_NAME(rights, 0x40));
    WAKE_INFO("%s %s", WAKE_NAME(rights, INT32_MIN), WAKE_NAME(rights, MAY_ROAM | MAY_READ));
    WAKE_INFO("%s %s %s", WAKE_NAME(modes, 0), WAKE_NAME(modes, 3), WAKE_NAME(modes, 2));
}

static void narrow_values(void)
{
    static const struct __attribute__((packed)) {
        unsigned state : 3;
        signed int code : 5;
        uint8_t rights;
        int16_t lost;
    } port = {4, -1, 0x82, -7};
    WAKE_INFO("%s %s %s %s %d", WAKE_NAME(port_state, port.state), WAKE_NAME(codes, port.code),
              WAKE_NAME(rights, port.rights), WAKE_NAME(port_state, port.lost), port.code);
}

static void names_in_buffers(void)
{
    char roomy[64], tight[6], untouched[2] = "x";
    const char *returned = WAKE_NAME_TO(roomy, sizeof roomy, rights, 3);
    WAKE_NAME_TO(tight, sizeof tight, port_state, PORT_ACTIVE);
    WAKE_NAME_TO(untouched, 0, port_state, PORT_ACTIVE);
    WAKE_INFO("%s %d %s %s", roomy, returned == roomy, tight, untouched);
}

#ifdef __cplusplus
enum class Speed : uint8_t { Slow = 1, Fast = 200 };
enum class Level { Info = WAKE_LEVEL_INFO };
WAKE_ENUM(speeds, Speed::Slow, Speed::Fast);

template <int level, class Value> static void only_cxx(Value value, Level chosen)
{
    WAKE_LOG(level, "speed %s %s", WAKE_NAME(speeds, value), WAKE_NAME(speeds, Speed(7)));
    [&] { WAKE_LOG(chosen, "speed %s", WAKE_NAME(speeds, Speed::Slow)); }();
}
#endif

int main(void)
{
    int way_out;
    if (wake_control("func marked_* +r; func classes mask 0x8 +r") < 0)
        return 1;
    levels();
    run_time_levels();
    classes();
    guards(WAKE_LEVEL_WARN);
    guards(WAKE_LEVEL_TRACE);
    wake_control("func guards +r");
    guards(WAKE_LEVEL_TRACE);
    dumps(WAKE_LEVEL_INFO);
    for (way_out = 0; way_out < 3; way_out++)
        marked_scopes(way_out);
    marked_by_hand();
    evaluation();
    statements(1);
    enum_names(PORT_LOST);
    flag_names();
    narrow_values();
    names_in_buffers();
    second_file();
#ifdef __cplusplus
    only_cxx<WAKE_LEVEL_INFO>(Speed::Fast, Level::Info);
#endif
    return 0;
}
