#include "lib/os/lock.h"

void wake_interruptions_hold(struct wake_interruptions *before)
{
    sigset_t blocked;
    sigfillset(&blocked);
    sigdelset(&blocked, SIGSYS); /* a seccomp handler must still run */
    pthread_sigmask(SIG_BLOCK, &blocked, &before->signals);
    before->cancel_state = wake_cancellation_hold();
}

void wake_interruptions_restore(const struct wake_interruptions *before)
{
    wake_cancellation_restore(&before->cancel_state);
    pthread_sigmask(SIG_SETMASK, &before->signals, NULL);
}

void wake_run_once(struct wake_once *once, void (*function)(void))
{
    pthread_once(&once->once, function);
}
