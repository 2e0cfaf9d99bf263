/*
 * Signal handlers that trace while their thread does. Each scenario prints how many calls it made.
 */
#include <setjmp.h>
#include <signal.h>
#include <sys/time.h>

#include "numbered.h"

static atomic_long handled;
static sigjmp_buf back;

static void trace_in_handler(int signal)
{
    (void)signal;
    write_numbered(1, handled++);
}

static void handle(int signal, void (*handler)(int))
{
    REQUIRE(sigaction(signal, &(struct sigaction){.sa_handler = handler}, NULL) == 0);
}

static void set_timer(long microseconds)
{
    setitimer(ITIMER_REAL, &(struct itimerval){{0, microseconds}, {0, microseconds}}, NULL);
}

static void fast_timer(void)
{
    long number = 0;
    handle(SIGALRM, trace_in_handler);
    set_timer(40);
    while (handled < 2000) {
        if (number < 1000000)
            write_numbered(0, number++);
    }
    set_timer(0);
    printf("%ld\n", number + handled);
}

static void *be_interrupted_first(void *unused)
{
    pthread_kill(pthread_self(), SIGUSR1);
    return unused;
}

static void first_in_handler(void)
{
    handle(SIGUSR1, trace_in_handler);
    for (int i = 0; i < 100; i++)
        run_threads(be_interrupted_first, 1);
    printf("%ld\n", handled);
}

static void jump_back(int signal)
{
    (void)signal;
    siglongjmp(back, 1);
}

/* Most jumps abandon a record half way. */
static void jump_out(void)
{
    static volatile long number;
    handle(SIGALRM, jump_back);
    if (sigsetjmp(back, 1))
        handled++;
    set_timer(handled < 300 ? 100 : 0);
    while (handled < 300)
        write_numbered(0, number++);
    write_numbered(1, 0);
}

int main(int argc, char **argv)
{
    (void)argc;
    return play_scenario((struct scenario[]){{"fast-timer", fast_timer},
                                             {"first-in-handler", first_in_handler},
                                             {"jump-out", jump_out},
                                             {0}},
                         argv);
}
