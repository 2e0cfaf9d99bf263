/*
 * The handler stands in front of the action that it found, with the same mask and flags.
 *
 * If that was the default, it records the signal, puts the default back and lets the signal come
 * again to the interrupted registers, so the core and the exit status are those of the crash
 * itself.
 *
 * If that was the program's handler, the signal may be routine. Such a handler may never return, so
 * the signal is recorded beforehand, but as "handled", which ends nothing. It is recorded as fatal
 * only once the handler has given up on it.
 *
 * SIGSEGV must arrive on an alternate stack, or an overflow could not be recorded. Where the
 * program's handler would not have run there, the signal comes a second time, on the right stack.
 */

#include "lib/os/signals.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/resource.h>
#include <ucontext.h>
#include <unistd.h>

#include "lib/arch/arch.h"
#include "lib/os/linux/caught_signal.h"
#include "lib/os/sandbox.h"
#include "lib/os/signal_stack.h"
#include "lib/os/snapshot.h"

static const int crash_signals[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP, SIGSYS};
enum { CRASH_SIGNAL_COUNT = sizeof crash_signals / sizeof *crash_signals };

static struct {
    const struct wake_fault_hooks *_Atomic hooks;
    atomic_bool has_moved; /* a signal has been moved off an alternate stack */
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

static int crash_stack_flag(int number, const struct sigaction *previous)
{
    bool is_needed =
        previous->sa_handler == SIG_DFL || (number == SIGSEGV && WAKE_ELF_MACHINE != 0);
    return is_needed ? SA_ONSTACK : previous->sa_flags & SA_ONSTACK;
}

static int crash_stand_before(int number, const struct sigaction *previous)
{
    struct sigaction action = {.sa_sigaction = crash_handler, .sa_mask = previous->sa_mask};
    action.sa_flags = SA_SIGINFO | crash_stack_flag(number, previous) |
                      (previous->sa_flags & (SA_NODEFER | SA_RESTART));
    if (previous->sa_handler == SIG_DFL)
        action.sa_flags |= SA_RESTART; /* pid 1 lives through a signal that was sent */
    *crash_previous(number) = *previous;
    return sigaction(number, &action, NULL) == 0 ? 0 : -errno;
}

static bool crash_record(const struct wake_signal *caught, bool handled)
{
    struct wake_fault fault = {
        .signal = caught->number, .handled = handled, .context = caught->context};
    if (caught->info) {
        fault.code = caught->info->si_code;
        fault.address =
            fault.code > 0 ? (uintptr_t)caught->info->si_addr : (uint64_t)caught->info->si_pid;
    }
    return crash_state.hooks->record(&fault);
}

static void crash_block_signals(sigset_t *before)
{
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, before);
}

static bool crash_record_and_go_on(const struct wake_signal *caught, bool handled)
{
    sigset_t before;
    crash_block_signals(&before);
    bool recorded = crash_record(caught, handled);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return recorded;
}

static void crash_restore_default(int number)
{
    sigaction(number, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
}

static void crash_take_course(const struct wake_signal *caught)
{
    sigset_t before;
    if (wake_signal_is_dropped(caught))
        return;
    crash_block_signals(&before);
    crash_record(caught, false);
    crash_restore_default(caught->number);
    if (caught->info && getpid() == 1)
        wake_snapshot_step_back(caught->context, caught->number, caught->info->si_code);
    else
        wake_signal_send_again(caught);
    sigaddset(&before, caught->number);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

static bool crash_belongs_on_signal_stack(const struct wake_signal *caught,
                                          const struct sigaction *own)
{
    return (own->sa_flags & SA_ONSTACK) && wake_has_own_signal_stack(caught->context);
}

/* Without this library the kernel would have found no stack to run that handler on. */
static bool crash_handler_has_no_stack(const struct wake_signal *caught,
                                       const struct sigaction *own)
{
    return caught->context && !crash_belongs_on_signal_stack(caught, own) &&
           wake_is_stack_overflow(caught->number, caught->context);
}

/* False if the action is not this handler's any more. It is then left as the program has set it. */
static bool crash_set_stack_flag(int number, int flag)
{
    struct sigaction action = crash_current(number);
    struct sigaction replaced;
    if (action.sa_sigaction != crash_handler)
        return false;
    if ((action.sa_flags & SA_ONSTACK) == flag)
        return true;
    action.sa_flags ^= SA_ONSTACK;
    if (sigaction(number, &action, &replaced) != 0)
        return false;
    if (replaced.sa_sigaction != crash_handler)
        sigaction(number, &replaced, NULL);
    return replaced.sa_sigaction == crash_handler;
}

/*
 * Whether the signal will come again, on the stack that the program's handler would have had. The
 * flag is shared by all threads, so a signal may arrive on either stack, and may need several
 * tries.
 */
static bool crash_move_to_right_stack(const struct wake_signal *caught, const struct sigaction *own)
{
    if (!caught->context || WAKE_ELF_MACHINE == 0 ||
        wake_fault_was_on_signal_stack(caught->context))
        return false;
    bool belongs = crash_belongs_on_signal_stack(caught, own);
    bool is_there = wake_handler_is_on_signal_stack(caught->context);
    if (is_there && !belongs)
        crash_state.has_moved = true;
    if (!crash_state.has_moved)
        return false;
    if (is_there == belongs) {
        crash_set_stack_flag(caught->number, crash_stack_flag(caught->number, own));
        return false;
    }
    if (!crash_set_stack_flag(caught->number, belongs ? SA_ONSTACK : 0))
        return false;
    wake_signal_send_again(caught);
    return true;
}

/* Whether the program goes on. */
static bool crash_after_own_handler(const struct wake_signal *caught)
{
    struct sigaction now = crash_current(caught->number);
    if (now.sa_sigaction == crash_handler)
        now = *crash_previous(caught->number);
    bool gave_up = now.sa_handler == SIG_DFL;
    bool comes_again = gave_up && wake_signal_is_pending(caught->number);
    if ((comes_again || wake_signal_is_abort(caught)) && getpid() != 1) {
        crash_record_and_go_on(caught, false);
        if (comes_again)
            crash_restore_default(caught->number);
        return false;
    }
    if (gave_up)
        crash_stand_before(caught->number, &now);
    return true;
}

/*
 * A handler often ends in abort(). With no room for one more signal, that would become a SIGSEGV.
 */
static bool crash_stop_catching_abort(const struct wake_signal *caught)
{
    if (!caught->context || !wake_signal_stack_is_low(caught->context) ||
        crash_previous(SIGABRT)->sa_handler != SIG_DFL ||
        crash_current(SIGABRT).sa_sigaction != crash_handler)
        return false;
    crash_restore_default(SIGABRT);
    return true;
}

static void crash_resume_catching_abort(void)
{
    struct sigaction current = crash_current(SIGABRT);
    if (current.sa_handler == SIG_DFL)
        crash_stand_before(SIGABRT, &current);
}

static void crash_call_own_handler(const struct wake_signal *caught, struct sigaction *own,
                                   int *error)
{
    void (*plain)(int) = own->sa_handler;
    void (*detailed)(int, siginfo_t *, void *) = own->sa_sigaction;
    bool recorded = crash_record_and_go_on(caught, true);
    if ((unsigned)own->sa_flags & SA_RESETHAND)
        own->sa_handler = SIG_DFL;
    bool lets_abort_pass = crash_stop_catching_abort(caught);
    errno = *error;
    if (own->sa_flags & SA_SIGINFO)
        detailed(caught->number, caught->info, caught->context);
    else
        plain(caught->number);
    *error = errno;
    if (lets_abort_pass)
        crash_resume_catching_abort();
    if (crash_after_own_handler(caught) && recorded)
        crash_state.hooks->recovered();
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
    if (own->sa_handler == SIG_DFL || crash_handler_has_no_stack(caught, own))
        crash_take_course(caught);
    else if (!crash_move_to_right_stack(caught, own))
        crash_call_own_handler(caught, own, &error);
    errno = error;
}

int wake_signals_catch(const struct wake_fault_hooks *hooks, bool memory_faults)
{
    crash_state.hooks = hooks;
    for (size_t i = 0; i < CRASH_SIGNAL_COUNT; i++) {
        if (!memory_faults && (crash_signals[i] == SIGSEGV || crash_signals[i] == SIGBUS))
            continue;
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

/* Rust reports a stack overflow only if it finds the default action as `main` starts. */
extern void rust_eh_personality(void) __attribute__((weak, visibility("default")));

bool wake_runtime_wants_faults(void)
{
    return rust_eh_personality != NULL;
}

bool wake_may_dump_core(void)
{
    static atomic_bool was_asked, may_dump;
    struct rlimit limit;
    if (!atomic_exchange(&was_asked, true) || !wake_may_be_in_sandbox())
        may_dump = getrlimit(RLIMIT_CORE, &limit) == 0 && limit.rlim_cur > 1;
    return may_dump;
}
