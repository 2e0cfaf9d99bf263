/* A signal in its handler: where it came from, and how to make it come again. */
#ifndef WAKE_OS_LINUX_CAUGHT_SIGNAL_H
#define WAKE_OS_LINUX_CAUGHT_SIGNAL_H

#include <signal.h>
#include <stdbool.h>
#include <ucontext.h>

/* `info` and `context` are both NULL if whoever called the handler did not pass them on. */
struct wake_signal {
    int number;
    siginfo_t *info;
    ucontext_t *context;
};

void wake_signal_send_again(const struct wake_signal *caught);
/* Whether it would have had no effect, with the default action. */
bool wake_signal_is_dropped(const struct wake_signal *caught);
bool wake_signal_is_abort(const struct wake_signal *caught);
bool wake_signal_is_pending(int number);

#endif
