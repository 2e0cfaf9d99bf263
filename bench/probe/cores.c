#include <err.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

#include "probe.h"

enum { TRIPS = 100, BATCHES = 21, PATIENCE_NS = 100000000 };

static cpu_set_t allowed_cores;
static _Alignas(128) atomic_int ball;

__attribute__((constructor)) static void note_allowed_cores(void)
{
    sched_getaffinity(0, sizeof allowed_cores, &allowed_cores);
}

void move_to_core(int rank)
{
    for (size_t core = 0; core < CPU_SETSIZE; core++) {
        if (CPU_ISSET(core, &allowed_cores) && rank-- == 0) {
            cpu_set_t one;
            CPU_ZERO(&one);
            CPU_SET(core, &one);
            sched_setaffinity(0, sizeof one, &one);
        }
    }
}

static void *return_ball(void *unused)
{
    move_to_core(1);
    for (int seen; (seen = ball) >= 0;) {
        if (seen)
            atomic_store_explicit(&ball, 0, memory_order_release);
    }
    return unused;
}

static double time_trips(void)
{
    double start = now_ns();
    for (int i = 0; i < TRIPS; i++) {
        atomic_store_explicit(&ball, 1, memory_order_release);
        while (ball)
            continue;
    }
    return (now_ns() - start) / TRIPS / 2;
}

double core_distance(void)
{
    pthread_t partner;
    double batches[BATCHES];
    int count = 0;
    if (CPU_COUNT(&allowed_cores) < 2)
        return 0;
    ball = 0;
    if (pthread_create(&partner, NULL, return_ball, NULL) != 0)
        errx(1, "cannot start a thread");
    for (double until = now_ns() + PATIENCE_NS; count < BATCHES && (!count || now_ns() < until);)
        batches[count++] = time_trips();
    ball = -1;
    pthread_join(partner, NULL);
    return percentile(batches, count, 50);
}
