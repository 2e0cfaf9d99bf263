/* Counts instructions by single-stepping a copy of this process. For calls that read no clock. */
#include <err.h>
#include <signal.h>
#include <sys/ptrace.h>
#include <sys/wait.h>
#include <unistd.h>

#include "probe.h"

enum { WARM_UP_CALLS = 5000 };

static void do_nothing(int first, int count)
{
    REPEAT(i, first, count)
        __asm__ volatile("");
}

static long count_steps(loop_fn *loop, int count)
{
    pid_t child = fork();
    if (child == 0) {
        loop(0, WARM_UP_CALLS);
        if (ptrace(PTRACE_TRACEME, 0, NULL, NULL) == 0 && raise(SIGSTOP) == 0)
            loop(WARM_UP_CALLS, count);
        _exit(0);
    }
    long steps = 0;
    for (int status; waitpid(child, &status, 0) == child && WIFSTOPPED(status); steps++)
        ptrace(PTRACE_SINGLESTEP, child, NULL, NULL);
    if (steps == 0)
        errx(1, "cannot single-step here");
    return steps;
}

static double steps_each(loop_fn *loop)
{
    return (double)(count_steps(loop, 3) - count_steps(loop, 1)) / 2;
}

double instructions_each(loop_fn *loop)
{
    return steps_each(loop) - steps_each(do_nothing);
}
