/*
 * Usage: probe COMMAND...
 * Traces from threads and from each of its parts, runs the command, and traces again.
 */
#include "common.h"

#include <pthread.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

enum { THREADS = 4, STEPS = 300 };
enum { EVEN, ODD };
WAKE_ENUM(parity, EVEN, ODD);

static void *work(void *unused)
{
    for (int step = 0; step < STEPS; step++)
        WAKE_LOG(WAKE_LEVEL_INFO + step % 2, "step %d %s %.2f %llx", step,
                 WAKE_NAME(parity, step % 2), step / 4.0, 1ULL << 63);
    return unused;
}

static void trace_everywhere(int round)
{
    WAKE_SCOPE();
    in_header(round);
    in_archive(round);
    in_first_library(round);
    in_second_library(round);
}

static int run(char **command)
{
    pid_t child = 0;
    int status = 0;
    return posix_spawnp(&child, command[0], NULL, NULL, command, environ) ||
           waitpid(child, &status, 0) < 0 || status;
}

int main(int argc, char **argv)
{
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++) {
        if (pthread_create(&threads[i], NULL, work, NULL))
            return 1;
    }
    trace_everywhere(1);
    int failed = argc < 2 || run(argv + 1);
    trace_everywhere(2);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    return failed;
}
