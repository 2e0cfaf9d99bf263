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
#include "lib/runtime/crash/crash.h"

#include <errno.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "lib/runtime/crash/snapshot.h"
#include "lib/runtime/state/runtime.h"

enum {
    CRASH_GUARD_SIZE = 64 * 1024, /* the largest page */
    /* Room for the program's handler too. The odd size tells these stacks from the program's. */
    CRASH_STACK_SIZE = 192 * 1024 - 48,
    CRASH_HANDLED_MAX = 4,
    CRASH_WAIT_MS = 1000,
};

static const int crash_signals[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP, SIGSYS};
enum { CRASH_SIGNAL_COUNT = sizeof crash_signals / sizeof *crash_signals };

static struct {
    struct wake_crash *_Atomic body; /* mapped beforehand; NULL while catching is off */
    _Atomic pid_t body_user;         /* a process, so that a fork in mid-crash leaves it free */
    _Atomic unsigned handled;
    atomic_flag installing;
    bool installed[CRASH_SIGNAL_COUNT];
    struct sigaction previous[CRASH_SIGNAL_COUNT];
} crash_state = {.installing = ATOMIC_FLAG_INIT};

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

/* Threads that crash together take turns, and none ends the process under another's record. */
static bool crash_take_body(void)
{
    pid_t self = getpid();
    for (int waited = 0; waited < CRASH_WAIT_MS; waited++) {
        if (atomic_exchange(&crash_state.body_user, self) != self)
            return true;
        /* Not nanosleep, which would act on a pending cancellation. */
        syscall(SYS_nanosleep, &(struct timespec){0, 1000000}, NULL);
    }
    return false;
}

static void crash_record(const struct wake_signal *caught, uint32_t flags)
{
    struct wake_crash *body = crash_state.body;
    if (!body || !crash_take_body())
        return;
    size_t size = wake_crash_snapshot(body, caught, flags);
    wake_report_crash(flags & WAKE_CRASH_HANDLED ? 0 : caught->number, body, size);
    crash_state.body_user = 0;
}

static void crash_block_signals(sigset_t *before)
{
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, before);
}

static void crash_record_and_go_on(const struct wake_signal *caught, uint32_t flags)
{
    sigset_t before;
    crash_block_signals(&before);
    crash_record(caught, flags);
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
    crash_record(caught, 0);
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
           wake_crash_is_overflow(caught);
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
        crash_record_and_go_on(caught, 0);
        crash_restore_default(caught->number);
    } else if (crash_is_abort(caught)) {
        crash_record_and_go_on(caught, 0);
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
        crash_record_and_go_on(caught, WAKE_CRASH_HANDLED);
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
           wake_crash_can_read((uintptr_t)info, sizeof *info) && info->si_signo == number &&
           wake_crash_can_read((uintptr_t)context, offsetof(ucontext_t, uc_mcontext) + 512);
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

static void *crash_map(size_t size)
{
    void *pages = mmap(NULL, size, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return pages == MAP_FAILED ? NULL : pages;
}

static void crash_give_stack(void **stack)
{
    stack_t current;
    if (sigaltstack(NULL, &current) != 0 || !(current.ss_flags & SS_DISABLE))
        return;
    if (!*stack) {
        *stack = crash_map(CRASH_GUARD_SIZE + CRASH_STACK_SIZE);
        if (!*stack)
            return;
        mprotect(*stack, CRASH_GUARD_SIZE, PROT_NONE);
    }
    stack_t ours = {.ss_sp = (char *)*stack + CRASH_GUARD_SIZE, .ss_size = CRASH_STACK_SIZE};
    sigaltstack(&ours, NULL);
}

bool wake_crash_prepare_thread(void **stack)
{
    if (!crash_state.body)
        return false;
    crash_give_stack(stack);
    return true;
}

static int crash_install(void)
{
    if (!crash_state.body)
        crash_state.body = crash_map(WAKE_CRASH_BODY_MAX);
    if (!crash_state.body)
        return -ENOMEM;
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

int wake_crash_catch(void)
{
    int saved = errno;
    int error = 0;
    if (!atomic_flag_test_and_set(&crash_state.installing)) {
        error = crash_install();
        atomic_flag_clear(&crash_state.installing);
    }
    void *stack = NULL;
    wake_crash_prepare_thread(&stack);
    errno = saved;
    return error;
}

void wake_crash_unload(void)
{
    for (size_t i = 0; i < CRASH_SIGNAL_COUNT; i++)
        if (crash_state.installed[i] &&
            crash_current(crash_signals[i]).sa_sigaction == crash_handler)
            sigaction(crash_signals[i], &crash_state.previous[i], NULL);
    /* Alternate stacks stay: their threads still have them. */
    struct wake_crash *body = atomic_exchange(&crash_state.body, NULL);
    if (body && crash_take_body())
        munmap(body, WAKE_CRASH_BODY_MAX);
}
