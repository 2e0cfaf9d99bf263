/* Records whose time or order is known. */
#include <time.h>
#include <wakelog.h>

#include "scenario.h"

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static long counter;

static long wall_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return now.tv_sec * 1000000000 + now.tv_nsec;
}

/* Prints the wall clock before and after each call, so that being preempted proves nothing. */
static void wall_clock(void)
{
    for (unsigned pause_us = 1; pause_us < 1000000; pause_us += pause_us / 2 + 1) {
        long before = wall_ns();
        WAKE_INFO("now");
        long after = wall_ns();
        printf("%ld %ld\n", before, after);
        usleep(pause_us);
    }
}

static void *count_in_turn(void *unused)
{
    for (int i = 0; i < 50000; i++) {
        pthread_mutex_lock(&mutex);
        WAKE_INFO("%ld", ++counter);
        pthread_mutex_unlock(&mutex);
    }
    return unused;
}

static void hand_over(void)
{
    run_threads(count_in_turn, 2);
}

int main(int argc, char **argv)
{
    (void)argc;
    return play_scenario(
        (struct scenario[]){{"wall-clock", wall_clock}, {"hand-over", hand_over}, {0}}, argv);
}
