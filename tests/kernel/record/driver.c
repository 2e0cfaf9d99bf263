#include "recorded.h"

#define CREATE_TRACE_POINTS
#include "events.h"

ACTION(burst)
{
    for (int i = 0; i < number; i++)
        WAKE_DEBUG("burst %d", i);
}

ACTION(answer)
{
    WAKE_DEBUG("round %d driver", number);
}

ACTION(levels)
{
    static const char bytes[] = "seventeen bytes\n";
    WAKE_SCOPE();

    WAKE_ERROR("an error %d", number);
    WAKE_INFO("an info %d", number);
    WAKE_TRACE("a trace %d", number);
    WAKE_HEX(WAKE_LEVEL_INFO, "dump", bytes, sizeof bytes);
}

ACTION(plain)
{
    for (int i = 0; i < number; i++)
        pr_debug("plain %d\n", i);
    print_hex_dump_debug("bypass: ", DUMP_PREFIX_NONE, 16, 1, "abc", 3, false);
}

ACTION(crash)
{
    WAKE_DEBUG("last words %d", number);
    panic("on request");
}

/* Under QEMU's -icount shift=0, a nanosecond is an instruction. The loop itself is counted too. */
#define MEASURE(name, statement)                                                     \
    do {                                                                             \
        u64 start = ktime_get_ns();                                                  \
        for (int i = 0; i < number; i++)                                             \
            statement; /* NOLINT(bugprone-macro-parentheses) */                      \
        pr_info("instructions: %llu " name "\n", (ktime_get_ns() - start) / number); \
    } while (0)

ACTION(measure)
{
    MEASURE("WAKE_DEBUG", WAKE_DEBUG("%d %d %#x", i, number, i * 3));
    MEASURE("TRACE_EVENT", trace_three(i, number, i * 3));
    MEASURE("pr_debug with r", pr_debug("measured %d %d %#x\n", i, number, i * 3));
    MEASURE("WAKE_TRACE, off", WAKE_TRACE("%d %d %#x", i, number, i * 3));
}

MODULE_DESCRIPTION("wakelog test");
MODULE_LICENSE("Dual MIT/GPL");
