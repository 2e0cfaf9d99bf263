/* The few futex operations in use. musl's headers do not bring <linux/futex.h>. */
#ifndef WAKE_FORMAT_FUTEX_H
#define WAKE_FORMAT_FUTEX_H

#include <limits.h>
#include <stdatomic.h>
#include <stdint.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum { WAKE_FUTEX_WAIT = 0, WAKE_FUTEX_WAKE = 1, WAKE_FUTEX_PRIVATE_WAKE_OP = 133 };

/* Sleeps while `*word` is `value`. Not a cancellation point. */
static inline void wake_futex_wait(_Atomic uint32_t *word, uint32_t value, unsigned milliseconds)
{
    struct timespec timeout = {milliseconds / 1000, milliseconds % 1000 * 1000000L};
    syscall(SYS_futex, word, WAKE_FUTEX_WAIT, value, &timeout);
}

static inline void wake_futex_wake(_Atomic uint32_t *word)
{
    syscall(SYS_futex, word, WAKE_FUTEX_WAKE, INT_MAX);
}

/* Has the kernel add 0 to `*word`, which gives EFAULT where a store would raise SIGBUS. */
static inline long wake_futex_touch(void *word)
{
    uint32_t nobody = 0;
    return syscall(SYS_futex, &nobody, WAKE_FUTEX_PRIVATE_WAKE_OP, 0, 0, word, 1 << 28);
}

#endif
