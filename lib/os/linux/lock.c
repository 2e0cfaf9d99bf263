#include "lib/os/lock.h"

#include <sys/syscall.h>
#include <unistd.h>

/* musl's headers do not bring <linux/futex.h>. */
enum { WAKE_FUTEX_WAIT = 0, WAKE_FUTEX_WAKE = 1 };

void wake_mutex_lock(struct wake_mutex *mutex)
{
    pthread_mutex_lock(&mutex->mutex);
}

void wake_mutex_unlock(struct wake_mutex *mutex)
{
    pthread_mutex_unlock(&mutex->mutex);
}

static struct wake_linux_time linux_time_of_ms(unsigned milliseconds)
{
    return (struct wake_linux_time){(long)(milliseconds / 1000),
                                    (long)(milliseconds % 1000) * 1000000};
}

void wake_word_wait(_Atomic uint32_t *word, uint32_t value, unsigned milliseconds)
{
    struct wake_linux_time timeout = linux_time_of_ms(milliseconds);
    syscall(SYS_futex, word, WAKE_FUTEX_WAIT, value, &timeout);
}

void wake_word_notify(_Atomic uint32_t *word)
{
    syscall(SYS_futex, word, WAKE_FUTEX_WAKE, INT_MAX);
}

void wake_sleep_ms(unsigned milliseconds)
{
    struct wake_linux_time time = linux_time_of_ms(milliseconds);
    /* Not nanosleep, which would act on a pending cancellation. */
    syscall(SYS_nanosleep, &time, NULL);
}
