/*
 * The handler stands in front of the action that it found, with the same mask and flags.
 *
 * If that was the default, it records the signal, puts the default back and lets the signal come
 * again to the interrupted registers, so the core and the exit status are those of the crash
 * itself.
 *
 * If that was the program's handler, the signal may be routine. Such a handler may never return, so
 * the first few signals are recorded beforehand, but as "handled", which ends nothing. A signal is
 * recorded as fatal only once the handler has given up on it.
 */

#include "lib/os/signals.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <ucontext.h>
#include <unistd.h>

#include "lib/os/memory.h"
#include "lib/os/snapshot.h"

enum {
    CRASH_GUARD_SIZE = 64 * 1024, /* the largest page */
    /* Room for the program's handler too. The odd size tells these stacks from the program's. */
    CRASH_STACK_SIZE = 192 * 1024 - 48,
    CRASH_HANDLED_MAX = 4,
};

/* `info` and `context` are both NULL if whoever called the handler did not pass them on. */
struct wake_signal {
    int number;
    siginfo_t *info;
    ucontext_t *context;
};

static const int crash_signals[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP, SIGSYS};
enum { CRASH_SIGNAL_COUNT = sizeof crash_signals / sizeof *crash_signals };

static struct {
    wake_fault_recorder *_Atomic recorder;
    _Atomic unsigned handled;
    bool installed[CRASH_SIGNAL_COUNT];
    struct sigaction previous[CRASH_SIGNAL_COUNT];
} crash_state;

static void crash_handler(int number, siginfo_t *info, void *context);

static struct sigaction *crash_previous(int number)
{
    size_t index = 0;
    while (index + 1 < CRASH_SIGNAL_COUNT && crash_signals[index] != number)
        index++;
    return &crash_state.previous[index];
}

static struct sigaction crash_current(int number)
{
    struct sigaction current = {.sa_handler = SIG_IGN};
    sigaction(number, NULL, &current);
    return current;
}

static int crash_stand_before(int number, const struct sigaction *previous)
{
    struct sigaction action = {.sa_sigaction = crash_handler, .sa_mask = previous->sa_mask};
    action.sa_flags = SA_SIGINFO | (previous->sa_flags & (SA_ONSTACK | SA_NODEFER | SA_RESTART));
    if (number == SIGSEGV || previous->sa_handler == SIG_DFL)
        action.sa_flags |= SA_ONSTACK;
    *crash_previous(number) = *previous;
    return sigaction(number, &action, NULL) == 0 ? 0 : -errno;
}

static void crash_record(const struct wake_signal *caught, bool handled)
{
    struct wake_fault fault = {
        .signal = caught->number, .handled = handled, .context = caught->context};
    if (caught->info) {
        fault.code = caught->info->si_code;
        fault.address =
            fault.code > 0 ? (uintptr_t)caught->info->si_addr : (uint64_t)caught->info->si_pid;
    }
    crash_state.recorder(&fault);
}

static void crash_block_signals(sigset_t *before)
{
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, before);
}

static void crash_record_and_go_on(const struct wake_signal *caught, bool handled)
{
    sigset_t before;
    crash_block_signals(&before);
    crash_record(caught, handled);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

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

static void crash_restore_default(int number)
{
    sigaction(number, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
}

/* The return from the handler unblocks the signal. */
static void crash_take_course(const struct wake_signal *caught)
{
    sigset_t before;
    crash_block_signals(&before);
    crash_record(caught, false);
    crash_restore_default(caught->number);
    if (!crash_repeats(caught) &&
        (!caught->info || syscall(SYS_rt_tgsigqueueinfo, getpid(), syscall(SYS_gettid),
                                  caught->number, caught->info) != 0))
        raise(caught->number);
    sigaddset(&before, caught->number);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

/* Without this library the kernel would have found no stack to run that handler on. */
static bool crash_handler_has_no_stack(const struct wake_signal *caught,
                                       const struct sigaction *own)
{
    return caught->context &&
           (!(own->sa_flags & SA_ONSTACK) ||
            caught->context->uc_stack.ss_size == CRASH_STACK_SIZE) &&
           wake_is_stack_overflow(caught->number, caught->context);
}

static bool crash_is_pending(int number)
{
    sigset_t pending;
    return sigpending(&pending) == 0 && sigismember(&pending, number) == 1;
}

/* abort() ends the process once a handler returns, and takes this one out first. */
static bool crash_is_abort(const struct wake_signal *caught)
{
    return caught->number == SIGABRT && caught->info && caught->info->si_code == SI_TKILL &&
           caught->info->si_pid == getpid();
}

static void crash_after_own_handler(const struct wake_signal *caught)
{
    struct sigaction now = crash_current(caught->number);
    if (now.sa_sigaction == crash_handler)
        now = *crash_previous(caught->number);
    bool gave_up = now.sa_handler == SIG_DFL;
    if (gave_up && crash_is_pending(caught->number)) {
        crash_record_and_go_on(caught, false);
        crash_restore_default(caught->number);
    } else if (crash_is_abort(caught)) {
        crash_record_and_go_on(caught, false);
    } else if (gave_up) {
        crash_stand_before(caught->number, &now);
    }
}

static void crash_call_own_handler(const struct wake_signal *caught, struct sigaction *own,
                                   int *error)
{
    void (*plain)(int) = own->sa_handler;
    void (*detailed)(int, siginfo_t *, void *) = own->sa_sigaction;
    if (crash_state.handled < CRASH_HANDLED_MAX && crash_state.handled++ < CRASH_HANDLED_MAX)
        crash_record_and_go_on(caught, true);
    if ((unsigned)own->sa_flags & SA_RESETHAND)
        own->sa_handler = SIG_DFL;
    errno = *error;
    if (own->sa_flags & SA_SIGINFO)
        detailed(caught->number, caught->info, caught->context);
    else
        plain(caught->number);
    *error = errno;
}

/* A later handler may call this one with one argument, or put it back with signal(). */
static bool crash_has_details(int number, const siginfo_t *info, const ucontext_t *context)
{
    return (crash_current(number).sa_flags & SA_SIGINFO) &&
           wake_can_read((uintptr_t)info, sizeof *info) && info->si_signo == number &&
           wake_can_read((uintptr_t)context, offsetof(ucontext_t, uc_mcontext) + 512);
}

static void crash_handler(int number, siginfo_t *info, void *context)
{
    int error = errno;
    struct wake_signal given = {number, info, context};
    struct wake_signal bare = {number, NULL, NULL};
    const struct wake_signal *caught = crash_has_details(number, info, context) ? &given : &bare;
    struct sigaction *own = crash_previous(number);
    if (own->sa_handler == SIG_DFL || crash_handler_has_no_stack(caught, own)) {
        crash_take_course(caught);
    } else {
        crash_call_own_handler(caught, own, &error);
        crash_after_own_handler(caught);
    }
    errno = error;
}

void wake_give_signal_stack(void **stack)
{
    stack_t current;
    if (sigaltstack(NULL, &current) != 0 || !(current.ss_flags & SS_DISABLE))
        return;
    if (!*stack) {
        *stack = wake_map_sparse(CRASH_GUARD_SIZE + CRASH_STACK_SIZE);
        if (!*stack)
            return;
        mprotect(*stack, CRASH_GUARD_SIZE, PROT_NONE);
    }
    stack_t ours = {.ss_sp = (char *)*stack + CRASH_GUARD_SIZE, .ss_size = CRASH_STACK_SIZE};
    sigaltstack(&ours, NULL);
}

bool wake_may_be_on_signal_stack(void)
{
    stack_t current;
    return sigaltstack(NULL, &current) != 0 || current.ss_flags & SS_ONSTACK;
}

int wake_signals_catch(wake_fault_recorder *recorder)
{
    crash_state.recorder = recorder;
    for (size_t i = 0; i < CRASH_SIGNAL_COUNT; i++) {
        struct sigaction current = crash_current(crash_signals[i]);
        /* A handler that came after this one may call it, so going in front would make a loop. */
        if (current.sa_handler == SIG_IGN ||
            (crash_state.installed[i] && current.sa_handler != SIG_DFL))
            continue;
        int error = crash_stand_before(crash_signals[i], &current);
        if (error)
            return error;
        crash_state.installed[i] = true;
    }
    return 0;
}

void wake_signals_release(void)
{
    for (size_t i = 0; i < CRASH_SIGNAL_COUNT; i++)
        if (crash_state.installed[i] &&
            crash_current(crash_signals[i]).sa_sigaction == crash_handler)
            sigaction(crash_signals[i], &crash_state.previous[i], NULL);
}
