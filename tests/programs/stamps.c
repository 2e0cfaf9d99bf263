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
static void record_between_readings(void)
{
    long before = wall_ns();
    WAKE_INFO("now %d", 1);
    long after = wall_ns();
    printf("%ld %ld\n", before, after);
}

static void wall_clock(void)
{
    for (unsigned pause_us = 1; pause_us < 1000000; pause_us += pause_us / 2 + 1) {
        record_between_readings();
        usleep(pause_us);
    }
}

/*
 * The first calls make the site hot. The rest cross many segments of the clock, and a whole line.
 */
static void *record_at_a_pace(void *unused)
{
    for (int i = 0; i < 500; i++) {
        pthread_mutex_lock(&mutex);
        record_between_readings();
        pthread_mutex_unlock(&mutex);
        if (i >= 200)
            usleep(4000);
    }
    return unused;
}

static void paced(void)
{
    run_threads(record_at_a_pace, 2);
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
        (struct scenario[]){
            {"wall-clock", wall_clock}, {"paced", paced}, {"hand-over", hand_over}, {0}},
        argv);
}
