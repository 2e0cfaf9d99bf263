/* Takes the steps named on its command line, in order. Most ways to die are among them. */
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>
#include <wakelog.h>

#if __has_include(<linux/seccomp.h>)
#include <linux/filter.h>
#include <linux/seccomp.h>
#endif

#define KEPT_APART __attribute__((noinline))

static int *volatile bad_address = (int *)0x1230;
static void (*volatile bad_function)(void);
static volatile int zero;
static pthread_barrier_t ready;
static _Thread_local sigjmp_buf recovery;
static _Thread_local char *guarded_page;
static int exits_if_lost;
static struct sigaction earlier;

static void say(const char *text)
{
    if (write(STDOUT_FILENO, text, strlen(text)) < 0)
        _exit(99);
}

static inline __attribute__((always_inline)) void store_badly(void)
{
    *bad_address = 1; /* the fault */
}

KEPT_APART static void fault(void)
{
    WAKE_INFO("about to fault");
    store_badly(); /* the call */
    say("survived\n");
}

KEPT_APART static int recurse(int depth) // NOLINT(misc-no-recursion)
{
    volatile char frame[200];
    frame[zero] = (char)depth;
    return zero > depth ? 0 : recurse(depth + 1) + frame[zero];
}

static void overflow(void)
{
    WAKE_INFO("about to overflow");
    zero = recurse(0);
}

KEPT_APART static void call_null(void)
{
    bad_function();
    say("survived\n");
}

static void trap(void)
{
    __builtin_trap();
}

static void send_segv(void)
{
    kill(getpid(), SIGSEGV);
}

static void kill_self(void)
{
    kill(getpid(), SIGKILL);
}

KEPT_APART static void *idle(void *name)
{
    WAKE_INFO("%s is idle", (const char *)name);
    pthread_barrier_wait(&ready);
    while (!zero)
        pause();
    return NULL;
}

static void start_idlers(void)
{
    pthread_t thread;
    pthread_barrier_init(&ready, NULL, 3);
    pthread_create(&thread, NULL, idle, "first");
    pthread_create(&thread, NULL, idle, "second");
    pthread_barrier_wait(&ready);
}

static void chatter(void)
{
    for (int i = 0; i < 20000; i++)
        WAKE_DEBUG("record %d", i);
}

static void flood(void)
{
    for (int i = 0; i < 500000; i++)
        WAKE_DEBUG("flood %d %d", i, i);
}

static void note(void)
{
    WAKE_INFO("last words");
}

static void print_path(void)
{
    say(wake_trace_path() ? wake_trace_path() : "no trace");
    say("\n");
}

static void await_input(void)
{
    char byte;
    say("waiting\n");
    if (read(STDIN_FILENO, &byte, 1) < 0)
        _exit(99);
}

static void hang(void)
{
    say("waiting\n");
    while (!zero)
        pause();
}

static void catch_crashes(void)
{
    if (wake_catch_crashes() != 0)
        _exit(99);
}

static void lock_memory(void)
{
    if (mlockall(MCL_CURRENT | MCL_FUTURE) != 0)
        _exit(77);
}

static void handle(int number, void (*handler)(int, siginfo_t *, void *), unsigned flags)
{
    struct sigaction action = {.sa_sigaction = handler, .sa_flags = (int)(SA_SIGINFO | flags)};
    sigaction(number, &action, &earlier);
}

static void just_return(int number, siginfo_t *info, void *context)
{
    (void)number, (void)context;
    say(info->si_addr == bad_address ? "handler saw the address\n" : "handler ran\n");
}

static void exit_42(int number, siginfo_t *info, void *context)
{
    just_return(number, info, context);
    _exit(42);
}

static void raise_again(int number, siginfo_t *info, void *context)
{
    just_return(number, info, context);
    signal(number, SIG_DFL);
    raise(number);
}

static void pass_on(int number, siginfo_t *info, void *context)
{
    just_return(number, info, context);
    if (earlier.sa_flags & SA_SIGINFO)
        earlier.sa_sigaction(number, info, context);
    else
        sigaction(number, &earlier, NULL);
}

static void recover(int number, siginfo_t *info, void *context)
{
    (void)context;
    stack_t now;
    if (sigaltstack(NULL, &now) == 0 && now.ss_flags & SS_ONSTACK)
        _exit(97);
    if (info->si_addr == guarded_page)
        mprotect(guarded_page, 1, PROT_READ | PROT_WRITE);
    else if (info->si_addr == guarded_page + 1)
        siglongjmp(recovery, 1);
    else if (exits_if_lost)
        _exit(42);
    else
        signal(number, SIG_DFL);
}

static void name_stack(int number, siginfo_t *info, void *context)
{
    stack_t now;
    sigaltstack(NULL, &now);
    say(now.ss_flags & SS_ONSTACK ? "on the alternate stack\n" : "on the thread's stack\n");
    exit_42(number, info, context);
}

static void call_exit(int number, siginfo_t *info, void *context)
{
    just_return(number, info, context);
    exit(42);
}

static void handler_calls_exit(void)
{
    handle(SIGSEGV, call_exit, 0);
}

static void handler_names_stack(void)
{
    handle(SIGSEGV, name_stack, 0);
}

static void handler_asks_for_stack(void)
{
    handle(SIGSEGV, name_stack, SA_ONSTACK);
}

static void handler_raises_at_once(void)
{
    handle(SIGSEGV, raise_again, SA_NODEFER);
}

static void make_signal_stack(void)
{
    static char room[256 * 1024];
    sigaltstack(&(stack_t){.ss_sp = room, .ss_size = sizeof room}, NULL);
}

static void handler_exits(void)
{
    handle(SIGSEGV, exit_42, 0);
}

static void handler_has_stack(void)
{
    make_signal_stack();
    handle(SIGSEGV, exit_42, SA_ONSTACK);
}

static void handler_raises(void)
{
    handle(SIGSEGV, raise_again, 0);
}

static void handler_runs_once(void)
{
    handle(SIGSEGV, just_return, SA_RESETHAND);
}

static void handler_passes_on(void)
{
    handle(SIGSEGV, pass_on, 0);
}

static void handler_of_abort(void)
{
    handle(SIGABRT, just_return, 0);
}

static void handler_recovers(void)
{
    handle(SIGSEGV, recover, 0);
}

static void touch_guarded_page(void)
{
    guarded_page = mmap(NULL, 2, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    for (volatile int i = 0; i < 100; i++) {
        mprotect(guarded_page, 1, PROT_NONE);
        if (sigsetjmp(recovery, 1) == 0)
            ((volatile char *)guarded_page)[i % 2] = 1;
    }
    say("recovered\n");
}

static void handler_recovers_or_exits(void)
{
    exits_if_lost = 1;
    handler_recovers();
}

static void *touch_often(void *unused)
{
    WAKE_INFO("touching");
    for (int i = 0; i < 20; i++)
        touch_guarded_page();
    return unused;
}

static void touch_in_threads(void)
{
    pthread_t threads[4];
    for (size_t i = 0; i < 4; i++)
        pthread_create(&threads[i], NULL, touch_often, NULL);
    for (size_t i = 0; i < 4; i++)
        pthread_join(threads[i], NULL);
}

static void take_steps(char **words);
static char **later_words;

static void *go_on(void *words)
{
    take_steps(words);
    return NULL;
}

static void go_on_in_thread(void)
{
    pthread_t thread;
    pthread_create(&thread, NULL, go_on, later_words);
    pthread_join(thread, NULL);
    exit(0);
}

static void *catch_crashes_once(void *unused)
{
    wake_catch_crashes();
    return unused;
}

static void catch_from_another_thread(void)
{
    pthread_t thread;
    pthread_create(&thread, NULL, catch_crashes_once, NULL);
    pthread_join(thread, NULL);
}

static void go_on_in_child(void)
{
    if (fork() == 0)
        return;
    wait(NULL);
    WAKE_INFO("the child is gone");
    exit(0);
}

static void go_on_in_many_children(void)
{
    pid_t child = 0;
    for (int i = 0; i < 30; i++) {
        child = fork();
        if (child == 0)
            return;
        wait(NULL);
    }
    printf("%d\n", (int)child);
    exit(0);
}

static void breakpoint(void)
{
#ifdef __x86_64__
    __asm__("int3");
#else
    __builtin_trap();
#endif
}

static void await_timer(void)
{
    timer_t timer;
    struct sigevent event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGABRT};
    for (int i = 0; i < 2; i++) /* the second has an id that could pass for a pid */
        timer_create(CLOCK_MONOTONIC, &event, &timer);
    timer_settime(timer, 0, &(struct itimerspec){.it_value = {0, 1}}, NULL);
    hang();
}

__attribute__((format(printf, 1, 0))) static void make_site(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    wake_vlog(WAKE_LEVEL_TRACE, "filler", format, arguments);
    va_end(arguments);
}

/* Sites of twice the size that the heap can hold. */
static void fill_heap(void)
{
    static char format[4000];
    for (int i = 0; i < 8000; i++) {
        snprintf(format, sizeof format, "%0*d", (int)sizeof format - 1, i);
        make_site(format, 0);
    }
}

static void refuse_system_call(void)
{
#if __has_include(<linux/seccomp.h>)
    struct sock_filter steps[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_umask, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_TRAP),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
    prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){4, steps});
    syscall(SYS_umask, 0);
#endif
}

static void name_action(void)
{
    struct sigaction action;
    sigaction(SIGSEGV, NULL, &action);
    say(action.sa_handler == SIG_DFL ? "default\n" : "caught\n");
}

static const struct {
    const char *name;
    void (*take)(void);
} steps[] = {
    {"abort", abort},
    {"action", name_action},
    {"await", await_input},
    {"breakpoint", breakpoint},
    {"catch", catch_crashes},
    {"chatter", chatter},
    {"child", go_on_in_child},
    {"children", go_on_in_many_children},
    {"fault", fault},
    {"fill-heap", fill_heap},
    {"flood", flood},
    {"handler-asks-for-stack", handler_asks_for_stack},
    {"handler-calls-exit", handler_calls_exit},
    {"handler-exits", handler_exits},
    {"handler-has-stack", handler_has_stack},
    {"handler-names-stack", handler_names_stack},
    {"handler-of-abort", handler_of_abort},
    {"handler-passes-on", handler_passes_on},
    {"handler-raises", handler_raises},
    {"handler-raises-at-once", handler_raises_at_once},
    {"handler-recovers", handler_recovers},
    {"handler-recovers-or-exits", handler_recovers_or_exits},
    {"handler-runs-once", handler_runs_once},
    {"hang", hang},
    {"idlers", start_idlers},
    {"kill", kill_self},
    {"lock", lock_memory},
    {"note", note},
    {"late-catch", catch_from_another_thread},
    {"null", call_null},
    {"overflow", overflow},
    {"path", print_path},
    {"seccomp", refuse_system_call},
    {"send", send_segv},
    {"signal-stack", make_signal_stack},
    {"thread", go_on_in_thread},
    {"timer", await_timer},
    {"touch", touch_guarded_page},
    {"touch-in-threads", touch_in_threads},
    {"trap", trap},
};

static void take_steps(char **words)
{
    for (; *words; words++) {
        size_t i = 0;
        while (strcmp(steps[i].name, *words) != 0)
            if (++i == sizeof steps / sizeof *steps)
                _exit(98);
        later_words = words + 1;
        steps[i].take();
    }
}

int main(int argc, char **argv)
{
    take_steps(argv + (argc > 0));
    return 0;
}
