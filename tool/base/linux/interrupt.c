#include "tool/base/interrupt.h"

#include <signal.h>
#include <stddef.h>
#include <unistd.h>

enum { GRACE_SECONDS = 5 };

static volatile sig_atomic_t caught;
static sigset_t blocked_before;

static void remember_signal(int number)
{
    caught = number;
    alarm(GRACE_SECONDS);
}

void interrupt_catch(void)
{
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP};
    struct sigaction action = {.sa_handler = remember_signal,
                               .sa_flags = (int)(SA_RESTART | SA_RESETHAND)};
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++) {
        struct sigaction before;
        if (sigaction(signals[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN)
            sigaction(signals[i], &action, NULL);
    }
}

int interrupt_caught(void)
{
    return caught;
}

void interrupt_hold(void)
{
    sigset_t blocked;
    sigfillset(&blocked);
    sigdelset(&blocked, SIGBUS);
    sigprocmask(SIG_BLOCK, &blocked, &blocked_before);
}

void interrupt_release(void)
{
    sigprocmask(SIG_SETMASK, &blocked_before, NULL);
}

void interrupt_on_lost_page(void (*end)(int signal))
{
    signal(SIGBUS, end);
}
