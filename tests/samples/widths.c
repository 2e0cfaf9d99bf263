/* What differs between CPUs. The loop is long enough to reach the fast path. */
#include <errno.h>
#include <limits.h>
#include <signal.h>

#include <wakelog.h>

int main(void)
{
    WAKE_TAG("cpu", "any");
    for (long round = 0; round < 100; round++) {
        WAKE_INFO("%ld %lu %zu %td %d", -round, ULONG_MAX, SIZE_MAX, (ptrdiff_t)-round, 7);
        WAKE_INFO("%lld %p %s %.3f", LLONG_MIN + round, (void *)0x80001234, "text",
                  (double)round / 8);
    }
    WAKE_INFO("%.30Lg", 1.0L / 3);
    errno = EDEADLOCK;
    WAKE_INFO("%m %d", 1);
    errno = ENOENT;
    WAKE_ERROR("%m %ld", -2L);
    return raise(SIGKILL);
}
