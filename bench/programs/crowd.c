/* Times a call, a thread's start and a process's exit in a trace that has COUNT other writers. */
#include <pthread.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>
#include <wakelog.h>

#include "probe.h"
#include "program.h"

enum { SAMPLES = 101, CALLS = 20000, STACK_BYTES = 1 << 17 };

static pthread_barrier_t all_have_logged;

static void *log_once(void *unused)
{
    WAKE_INFO("a thread has started");
    return unused;
}

static void *log_and_stay(void *unused)
{
    log_once(unused);
    pthread_barrier_wait(&all_have_logged);
    for (;;)
        pause();
    return unused;
}

static pthread_t start_thread(void *(*function)(void *))
{
    pthread_t thread;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    if (pthread_create(&thread, &attributes, function, NULL) != 0)
        errx(1, "cannot start a thread");
    pthread_attr_destroy(&attributes);
    return thread;
}

/* They live in a child, so that the system's own cost of a fork here does not grow with them. */
static void start_crowd(int count)
{
    int ready[2], stay[2];
    char byte = 0;
    if (pipe(ready) != 0 || pipe(stay) != 0)
        err(1, "pipe");
    if (fork() == 0) {
        close(stay[1]);
        pthread_barrier_init(&all_have_logged, NULL, (unsigned)count + 1);
        for (int i = 0; i < count; i++)
            start_thread(log_and_stay);
        pthread_barrier_wait(&all_have_logged);
        _exit(write(ready[1], &byte, 1) != 1 || read(stay[0], &byte, 1) != 0);
    }
    close(ready[1]);
    if (read(ready[0], &byte, 1) != 1)
        errx(1, "the crowd did not start");
}

static void make_calls(void)
{
    REPEAT(i, 0, CALLS)
        WAKE_INFO(INTEGERS_FORMAT, i, STATE(i), LID(i));
}

static void run_thread(void)
{
    pthread_join(start_thread(log_once), NULL);
}

static void run_process(void)
{
    pid_t child = fork();
    if (child == 0) {
        WAKE_INFO("a process has started");
        exit(0);
    }
    waitpid(child, NULL, 0);
}

static double median_ns(void (*job)(void))
{
    double samples[SAMPLES];
    for (int i = 0; i < SAMPLES; i++) {
        double start = now_ns();
        job();
        samples[i] = now_ns() - start;
    }
    return percentile(samples, SAMPLES, 50);
}

static void time_in_crowd(int count)
{
    WAKE_INFO("the crowd gathers");
    start_crowd(count);
    wait_busily(1e8); /* until all sleep */
    double call = median_ns(make_calls) / CALLS;
    double thread = median_ns(run_thread);
    double process = median_ns(run_process);
    printf("call=%f thread=%f process=%f\n", call, thread, process);
}

int main(int argc, char **argv)
{
    return run_job((const struct job[]){{"crowd", time_in_crowd}, {NULL, NULL}}, argc, argv);
}
