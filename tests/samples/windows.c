/* What only Windows has. The loop is long enough to reach the fast path. */
#include <errno.h>
#include <limits.h>
#include <stdint.h>
#include <windows.h>

#include <wakelog.h>

int main(void)
{
    WAKE_TAG("system", "windows");
    for (long round = 0; round < 100; round++) {
        WAKE_INFO("%ld %lu %zu %Id %I32d", -round, ULONG_MAX, SIZE_MAX, (ptrdiff_t)-round, 7);
        WAKE_INFO("%I64x %p %s %.3f", LLONG_MIN + round, (void *)0x80001234, "text",
                  (double)round / 8);
    }
    WAKE_INFO("%.30Lg %S %ws %C", 1.0L / 3, L"na\u00efve", L"\U0001f600", L'\u20ac');
    errno = EDEADLOCK;
    WAKE_ERROR("%m %ld", -2L);
    return TerminateProcess(GetCurrentProcess(), 9);
}
