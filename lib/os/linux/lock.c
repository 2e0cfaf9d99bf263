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

void wake_interruptions_hold(struct wake_interruptions *before)
{
    sigset_t blocked;
    sigfillset(&blocked);
    sigdelset(&blocked, SIGSYS); /* a seccomp handler must still run */
    pthread_sigmask(SIG_BLOCK, &blocked, &before->signals);
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &before->cancel_state);
}

void wake_interruptions_restore(const struct wake_interruptions *before)
{
    pthread_setcancelstate(before->cancel_state, NULL);
    pthread_sigmask(SIG_SETMASK, &before->signals, NULL);
}

void wake_run_once(struct wake_once *once, void (*function)(void))
{
    pthread_once(&once->once, function);
}

static struct timespec timespec_of_ms(unsigned milliseconds)
{
    return (struct timespec){milliseconds / 1000, milliseconds % 1000 * 1000000L};
}

void wake_word_wait(_Atomic uint32_t *word, uint32_t value, unsigned milliseconds)
{
    struct timespec timeout = timespec_of_ms(milliseconds);
    syscall(SYS_futex, word, WAKE_FUTEX_WAIT, value, &timeout);
}

void wake_word_notify(_Atomic uint32_t *word)
{
    syscall(SYS_futex, word, WAKE_FUTEX_WAKE, INT_MAX);
}

void wake_sleep_ms(unsigned milliseconds)
{
    struct timespec time = timespec_of_ms(milliseconds);
    /* Not nanosleep, which would act on a pending cancellation. */
    syscall(SYS_nanosleep, &time, NULL);
}
