#include "tool/recorder/signals.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>

#include "lib/format/clock.h"

static const int watched[] = {SIGINT,  SIGTERM, SIGHUP,  SIGQUIT, SIGUSR1,
                              SIGUSR2, SIGCHLD, SIGPIPE, SIGXFSZ};
enum { WATCHED_COUNT = sizeof watched / sizeof *watched };

static struct sigaction inherited[WATCHED_COUNT];
static sigset_t inherited_mask;
static atomic_int forward_to, request, insistent;
static _Atomic uint64_t first_sent_ns;

/* `timeout` sends its signal twice in a row, which is still one request. */
static void remember_request(int number, bool from_process)
{
    uint64_t now = wake_monotonic_ns();
    request = number;
    if (from_process && !first_sent_ns)
        first_sent_ns = now;
    else if (from_process && now - first_sent_ns > WAKE_NS_PER_S)
        insistent = true;
}

static void on_signal(int number, siginfo_t *info, void *context)
{
    (void)context;
    int error = errno;
    bool from_process = info->si_code <= 0;
    pid_t child = forward_to;
    if (number != SIGUSR1 && number != SIGUSR2)
        remember_request(number, from_process);
    /* The kernel tells only the leader of a session that its terminal has hung up. */
    bool missed = from_process ? info->si_pid != child : number == SIGHUP;
    if (child && missed)
        kill(child, number);
    errno = error;
}

/* All that matters is that it ends the recorder's sleep. */
static void on_child(int number)
{
    (void)number;
}

static struct sigaction action_for(int number, const struct sigaction *before)
{
    bool under_nohup = number == SIGHUP && before->sa_handler == SIG_IGN;
    if (number == SIGPIPE || number == SIGXFSZ || under_nohup)
        return (struct sigaction){.sa_handler = SIG_IGN};
    if (number == SIGCHLD)
        return (struct sigaction){.sa_handler = on_child, .sa_flags = SA_RESTART};
    return (struct sigaction){.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO | SA_RESTART};
}

static void mask_watched(int how, sigset_t *before)
{
    sigset_t set;
    sigemptyset(&set);
    for (size_t i = 0; i < WATCHED_COUNT; i++)
        sigaddset(&set, watched[i]);
    sigprocmask(how, &set, before);
}

void signals_catch(void)
{
    for (size_t i = 0; i < WATCHED_COUNT; i++) {
        sigaction(watched[i], NULL, &inherited[i]);
        struct sigaction action = action_for(watched[i], &inherited[i]);
        sigaction(watched[i], &action, NULL);
    }
    mask_watched(SIG_UNBLOCK, &inherited_mask);
}

void signals_hold(void)
{
    mask_watched(SIG_BLOCK, NULL);
}

void signals_restore(void)
{
    for (size_t i = 0; i < WATCHED_COUNT; i++)
        sigaction(watched[i], &inherited[i], NULL);
    sigprocmask(SIG_SETMASK, &inherited_mask, NULL);
}

void signals_forward_to(pid_t child)
{
    if (child && request)
        kill(child, request);
    forward_to = child;
    mask_watched(SIG_UNBLOCK, NULL);
}

int signals_request(void)
{
    return request;
}

bool signals_are_insistent(void)
{
    return insistent;
}
