#include "lib/os/linux/caught_signal.h"

#include <sys/syscall.h>
#include <unistd.h>

#include "lib/os/sandbox.h"

/* Whether the instruction raises it again when the handler returns. */
static bool crash_repeats(const struct wake_signal *caught)
{
    int code = caught->info ? caught->info->si_code : 0;
    switch (caught->number) {
    case SIGSEGV:
        return code == SEGV_MAPERR || code == SEGV_ACCERR;
    case SIGBUS:
        return code == BUS_ADRALN || code == BUS_ADRERR || code == BUS_OBJERR;
    case SIGILL:
    case SIGFPE:
        return code > 0 && code != SI_KERNEL;
    default:
        return false;
    }
}

/* It comes when the return from the handler unblocks it. */
void wake_signal_send_again(const struct wake_signal *caught)
{
    sigset_t only;
    if (crash_repeats(caught))
        return;
    sigemptyset(&only);
    sigaddset(&only, caught->number);
    pthread_sigmask(SIG_BLOCK, &only, NULL);
    /* A sandbox that lets a program abort allows raise(). */
    if (!caught->info || wake_may_be_in_sandbox() ||
        syscall(SYS_rt_tgsigqueueinfo, getpid(), syscall(SYS_gettid), caught->number,
                caught->info) != 0)
        raise(caught->number);
}

/* The kernel drops a signal that would end pid 1, unless an instruction has raised it. */
bool wake_signal_is_dropped(const struct wake_signal *caught)
{
    return getpid() == 1 &&
           (caught->number == SIGABRT || (caught->info && caught->info->si_code <= 0));
}

/* One that a sandbox hides is caught like a new one when it comes. */
bool wake_signal_is_pending(int number)
{
    sigset_t pending;
    return !wake_may_be_in_sandbox() && sigpending(&pending) == 0 &&
           sigismember(&pending, number) == 1;
}

/* abort() ends the process once a handler returns, and takes this one out first. */
bool wake_signal_is_abort(const struct wake_signal *caught)
{
    return caught->number == SIGABRT && caught->info && caught->info->si_code == SI_TKILL &&
           caught->info->si_pid == getpid();
}
