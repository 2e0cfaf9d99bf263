#include "lib/os/clock.h"

#include "lib/os/windows/win32.h"

/* KUSER_SHARED_DATA.InterruptTimeBias, which every process has at this address. */
#define CLOCK_TICKS_SUSPENDED (*(const volatile uint64_t *)0x7ffe03b0)

uint64_t wake_wall_ns(void)
{
    FILETIME now;
    GetSystemTimePreciseAsFileTime(&now);
    return wake_win32_time_ns(now);
}

uint64_t wake_boot_ns(void)
{
    LARGE_INTEGER counter, frequency;
    QueryPerformanceFrequency(&frequency);
    QueryPerformanceCounter(&counter);
    uint64_t count = (uint64_t)counter.QuadPart, rate = (uint64_t)frequency.QuadPart;
    if (rate == WAKE_NS_PER_S / WAKE_WIN32_NS_PER_TICK)
        return count * WAKE_WIN32_NS_PER_TICK;
    return count / rate * WAKE_NS_PER_S + count % rate * WAKE_NS_PER_S / rate;
}

uint64_t wake_monotonic_ns(void)
{
    return wake_boot_ns() - CLOCK_TICKS_SUSPENDED * WAKE_WIN32_NS_PER_TICK;
}

/* SYSTEM_TIMEOFDAY_INFORMATION. */
struct time_of_day {
    uint64_t boot_time, now, zone_bias, zone;
    uint64_t boot_time_bias; /* how far setting the clock has moved `boot_time` */
    uint64_t sleep_time_bias;
};

typedef LONG system_query(int question, void *answer, ULONG size, ULONG *used);

/* The time of the boot, by the clock as it was then. */
void wake_boot_id(uint8_t id[WAKE_BOOT_ID_SIZE])
{
    enum { TIME_OF_DAY_INFORMATION = 3 };
    struct time_of_day time = {0};
    system_query *query = (system_query *)wake_win32_find(WAKE_QUERY_SYSTEM);
    if (query && query(TIME_OF_DAY_INFORMATION, &time, sizeof time, NULL) == 0)
        memcpy(id, &(uint64_t){time.boot_time - time.boot_time_bias}, sizeof(uint64_t));
}

/* Windows keeps a counter that is invariant the same on all processors. */
bool wake_system_trusts_cycles(void)
{
    enum { INVARIANT_COUNTER = 1 << 8 };
    uint32_t leaf = 0x80000007, ebx = 0, ecx = 0, edx = 0;
    __asm__("cpuid" : "+a"(leaf), "=b"(ebx), "+c"(ecx), "=d"(edx));
    return edx & INVARIANT_COUNTER;
}
