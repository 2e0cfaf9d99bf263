/* Usage: waiters KIND COUNT. Starts threads that wait in that way, says so, and stays. */
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/prctl.h>
#include <time.h>
#include <unistd.h>
#include <wakelog.h>

enum { LOCKS = 100 };

static pthread_mutex_t locks[LOCKS];
static pthread_cond_t never = PTHREAD_COND_INITIALIZER;
static pthread_barrier_t ready;
static const char *kind;
static long count;

static int is(const char *word)
{
    return strcmp(kind, word) == 0;
}

static void *idle(void *number)
{
    WAKE_INFO("worker %ld is idle", (long)number);
    pthread_barrier_wait(&ready);
    pthread_mutex_lock(locks);
    while (count)
        pthread_cond_wait(&never, locks);
    return NULL;
}

/* Each takes its own lock, and then the next one's. */
static void *take_two(void *number)
{
    pthread_mutex_t *next = &locks[((long)number + 1) % count];
    pthread_mutex_lock(&locks[(long)number]);
    WAKE_INFO("holds %ld", (long)number);
    pthread_barrier_wait(&ready);
    if (is("timed"))
        pthread_mutex_timedlock(next, &(struct timespec){.tv_sec = time(NULL) + 3600});
    else if (!is("leaked") || number)
        pthread_mutex_lock(next);
    return NULL;
}

/* The parent of vfork sleeps where only a fatal signal wakes it. */
static void *sleep_in_kernel(void *unused)
{
    pthread_barrier_wait(&ready);
    if (vfork() == 0) { // NOLINT
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        pause();
        _exit(0);
    }
    return unused;
}

static void *wait_for_event(void *number)
{
    struct epoll_event event;
    sigset_t none;
    sigemptyset(&none);
    prctl(PR_SET_NAME, "a\"\n\033b");
    pthread_barrier_wait(&ready);
    if ((long)number % 2)
        sigwaitinfo(&none, NULL);
    else
        epoll_wait(epoll_create1(0), &event, 1, -1);
    puts("interrupted");
    return NULL;
}

static void make_locks(void)
{
    pthread_mutexattr_t attributes;
    pthread_mutexattr_init(&attributes);
    if (is("robust"))
        pthread_mutexattr_setrobust(&attributes, PTHREAD_MUTEX_ROBUST);
    if (is("inheriting"))
        pthread_mutexattr_setprotocol(&attributes, PTHREAD_PRIO_INHERIT);
    if (is("recursive"))
        pthread_mutexattr_settype(&attributes, PTHREAD_MUTEX_RECURSIVE);
    for (int i = 0; i < LOCKS; i++)
        pthread_mutex_init(&locks[i], &attributes);
}

int main(int argc, char **argv)
{
    pthread_t thread;
    pthread_attr_t small;
    if (argc != 3)
        return 2;
    kind = argv[1];
    count = strtol(argv[2], NULL, 10);
    prctl(PR_SET_PTRACER, PR_SET_PTRACER_ANY);
    make_locks();
    pthread_attr_init(&small);
    pthread_attr_setstacksize(&small, 256 * 1024);
    pthread_barrier_init(&ready, NULL, (unsigned)count + 1);
    void *(*work)(void *) = is("kernel")  ? sleep_in_kernel
                            : is("event") ? wait_for_event
                                          : take_two;
    for (long i = 0; i < count; i++)
        pthread_create(&thread, &small, is("idle") ? idle : work, (void *)i);
    pthread_barrier_wait(&ready);
    puts("waiting");
    fflush(stdout);
    for (int byte; (byte = getchar()) != EOF; fflush(stdout))
        putchar(byte);
    pause();
}
