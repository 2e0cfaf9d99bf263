/*
 * Prints the median time that a command takes from start to exit, and its peak memory.
 *
 *     stopwatch TIMES OUTPUT PROGRAM [ARGUMENT...]
 *
 * The driver cannot do this itself: its own time and memory would count as the command's.
 */
#include <err.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "clock.h"

enum { TIMES_MAX = 1000 };

static double run_once(char **command, const posix_spawn_file_actions_t *actions)
{
    pid_t child;
    int status;
    double start = now_ns();
    if (posix_spawn(&child, command[0], actions, NULL, command, environ) != 0 ||
        waitpid(child, &status, 0) != child || status != 0)
        errx(1, "%s failed", command[0]);
    return (now_ns() - start) / 1e9;
}

int main(int argc, char **argv)
{
    int times = argc > 3 ? (int)strtol(argv[1], NULL, 10) : 0;
    if (times < 1 || times > TIMES_MAX)
        errx(2, "usage: stopwatch TIMES OUTPUT PROGRAM [ARGUMENT...]");
    int output = open(argv[2], O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    if (output < 0)
        err(1, "%s", argv[2]);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);

    static double seconds[TIMES_MAX];
    for (int i = 0; i < times; i++)
        seconds[i] = run_once(argv + 3, &actions);

    struct rusage usage;
    getrusage(RUSAGE_CHILDREN, &usage);
    printf("seconds=%.9f mib=%f\n", percentile(seconds, times, 50), (double)usage.ru_maxrss / 1024);
    return 0;
}
