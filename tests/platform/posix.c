/* Usage: posix threads|sink|crash|deadlock|refusals */
#define _POSIX_C_SOURCE 200809L
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include <wakelog.h>

enum { THREADS = 4, ROUNDS = 5, CALLS = 250 };

static void *count_up(void *name)
{
    for (long call = 0; call < CALLS; call++)
        WAKE_INFO("%s %ld", (const char *)name, call);
    return NULL;
}

static int run_threads(void)
{
    pthread_t threads[THREADS];
    for (int round = 0; round < ROUNDS; round++) {
        for (int i = 0; i < THREADS; i++)
            pthread_create(&threads[i], NULL, count_up, "thread");
        for (int i = 0; i < THREADS; i++)
            pthread_join(threads[i], NULL);
    }
    pid_t child = fork();
    count_up(child ? "parent" : "child");
    return child && waitpid(child, NULL, 0) != child;
}

static void print_event(void *prefix, const struct wake_event *event)
{
    printf("%s %s %s %s\n", (const char *)prefix, event->func, event->tags, event->message);
}

static int use_sink(void)
{
    WAKE_TAG("peer", "north");
    wake_add_sink(WAKE_LEVEL_WARN, print_event, "sunk");
    WAKE_WARN("link %d is down", 3);
    return 0;
}

static int *volatile nowhere = (int *)0x10;

__attribute__((noinline)) static void leaf_faults(void)
{
    *nowhere = 1;
}

__attribute__((noinline)) static int caller_of_leaf(void)
{
    WAKE_INFO("about to crash with %p", (void *)nowhere);
    leaf_faults();
    return *nowhere;
}

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

static void *lock_twice(void *unused)
{
    pthread_mutex_lock(&mutex);
    pthread_mutex_lock(&mutex);
    return unused;
}

/* SIGUSR1 ends the wait. So does a stop, unless whoever stopped it lets it wait again. */
__attribute__((noinline)) static int wait_then_abort(void)
{
    pthread_t thread;
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGUSR1);
    pthread_sigmask(SIG_BLOCK, &signals, NULL);
    pthread_create(&thread, NULL, lock_twice, NULL);
    if (sigwaitinfo(&signals, NULL) == SIGUSR1)
        abort();
    return 1;
}

static int show_refusals(void)
{
    printf("%d %d %d %d\n", wake_trace_path() == NULL, wake_start(NULL, 0) == -ENOTSUP,
           wake_catch_crashes() == -ENOTSUP, wake_detach());
    return 0;
}

int main(int count, char **words)
{
    const char *job = count > 1 ? words[1] : "";
    if (strcmp(job, "threads") == 0)
        return run_threads();
    if (strcmp(job, "sink") == 0)
        return use_sink();
    if (strcmp(job, "crash") == 0)
        return caller_of_leaf() + 1;
    if (strcmp(job, "deadlock") == 0)
        return wait_then_abort() + 1;
    return strcmp(job, "refusals") == 0 ? show_refusals() : 2;
}
