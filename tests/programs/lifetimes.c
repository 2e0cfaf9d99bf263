/* Tracing at the edges of a program's life and of its threads'. */
#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <wakelog.h>

#include "scenario.h"

static pthread_key_t key;
static pthread_barrier_t barrier;
static atomic_long laps;

__attribute__((constructor(101))) static void construct(void)
{
    WAKE_INFO("constructor");
}

__attribute__((destructor(101))) static void destruct(void)
{
    WAKE_INFO("destructor");
}

static void at_exit(void)
{
    WAKE_INFO("atexit");
}

static void *run_through_exit(void *unused)
{
    for (;; laps++)
        WAKE_DEBUG("still running %ld", laps);
    return unused;
}

static void exit_under_way(void)
{
    atexit(at_exit);
    pthread_detach(start_thread(run_through_exit, 0));
    while (laps < 1000)
        continue;
    exit(7);
}

static void on_thread_end(void *value)
{
    WAKE_INFO("ending %ld", (long)value - 1);
}

static void *live_briefly(void *number)
{
    pthread_setspecific(key, (void *)((long)number + 1));
    WAKE_INFO("brief %ld", (long)number);
    return NULL;
}

static long anonymous_kib(void)
{
    char line[128];
    long kib = -1;
    FILE *status = fopen("/proc/self/status", "r");
    REQUIRE(status);
    while (fgets(line, sizeof line, status))
        kib = strncmp(line, "RssAnon:", 8) == 0 ? strtol(line + 8, NULL, 10) : kib;
    fclose(status);
    return kib;
}

/* Prints by how much its private memory grew after the first tenth. */
static void short_threads(void)
{
    long before = 0;
    pthread_key_create(&key, on_thread_end);
    for (long i = 0; i < 10000; i++) {
        pthread_join(start_thread(live_briefly, i), NULL);
        before = i == 1000 ? anonymous_kib() : before;
    }
    printf("%ld\n", anonymous_kib() - before);
}

static void *speak_and_stay(void *number)
{
    WAKE_INFO("staying %ld", (long)number);
    pthread_barrier_wait(&barrier);
    pause();
    return NULL;
}

static void live_threads(void)
{
    long count = number_argument(0);
    pthread_barrier_init(&barrier, NULL, (unsigned)count + 1);
    for (long i = 0; i < count; i++)
        start_thread(speak_and_stay, i);
    pthread_barrier_wait(&barrier);
    for (int i = 0; i < 1000000; i++)
        WAKE_DEBUG("flood %d", i);
    raise(SIGKILL);
}

static void *speak_once(void *unused)
{
    WAKE_INFO("quiet line");
    return unused;
}

static void *flood_with_an_error(void *number)
{
    if (!number)
        WAKE_ERROR("the error");
    for (int i = 0; i < 250000; i++)
        WAKE_DEBUG("flood %d", i);
    return NULL;
}

static void bury(void)
{
    run_threads(speak_once, 1);
    run_threads(flood_with_an_error, 4);
}

static void *keep_errno(void *unused)
{
    for (int i = 0; i < 100000; i++) {
        errno = EDOM;
        WAKE_DEBUG("%d", i);
        WAKE_DEBUG("%s %m", "text");
        REQUIRE(errno == EDOM);
    }
    return unused;
}

static void errno_is_kept(void)
{
    run_threads(keep_errno, 2);
}

int main(int argc, char **argv)
{
    (void)argc;
    return play_scenario((struct scenario[]){{"exit", exit_under_way},
                                             {"short-threads", short_threads},
                                             {"live-threads", live_threads},
                                             {"bury", bury},
                                             {"errno", errno_is_kept},
                                             {0}},
                         argv);
}
