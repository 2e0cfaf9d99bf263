/*
 * Drives one logger in one way, and prints what it measured as NAME=VALUE words.
 *
 *     probe MODE MESSAGE OUTPUT WARM_UP SAMPLES SIZE
 *
 * It first logs WARM_UP messages, then takes SAMPLES timings of SIZE calls each. MESSAGE is
 * integers, mixed or off.
 */
#include "probe.h"

#include <err.h>
#include <fcntl.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { KILLED_PAUSE_NS = 100000, SECOND_THREAD_CALLS = 100 };

static char name[] = MIXED_NAME;
static sem_t second_thread_has_logged;

static void log_with_name(int first, int count)
{
    log_mixed(first, count, name);
}

static void store_with_name(int first, int count)
{
    store_mixed(first, count, name);
}

static void run_stream(struct run *run)
{
    run->log(run->logged, run->size);
    run->logged += run->size;
}

/* Logs until a timer kills it after SAMPLES microseconds. The file "completed" counts calls. */
static void run_until_killed(struct run *run)
{
    int fd = open("completed", O_RDWR | O_CREAT | O_TRUNC, 0600);
    if (fd < 0 || ftruncate(fd, sizeof(int)) != 0)
        err(1, "completed");
    volatile int *completed = mmap(NULL, sizeof(int), PROT_WRITE, MAP_SHARED, fd, 0);
    struct sigevent death = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGKILL};
    struct itimerspec when = {.it_value = {run->samples / 1000000, run->samples % 1000000 * 1000L}};
    timer_t timer;
    if (completed == MAP_FAILED || timer_create(CLOCK_MONOTONIC, &death, &timer) != 0 ||
        timer_settime(timer, 0, &when, NULL) != 0)
        err(1, "cannot arrange to be killed");
    for (;; wait_busily(KILLED_PAUSE_NS)) {
        for (int i = 0; i < run->size; i++) {
            run->log(run->logged++, 1);
            *completed = run->logged;
        }
    }
}

static void count_instructions(struct run *run)
{
    printf("instructions=%f ", instructions_each(run->log));
}

static const struct mode {
    const char *name;
    void (*run)(struct run *);
    bool is_pinned, has_second_thread;
} modes[] = {
    {"steady", time_steady, true, true},       {"bursts", time_bursts, true, true},
    {"cold", time_cold, true, true},           {"spaced", time_spaced, true, true},
    {"threads", time_two_threads, true, true}, {"instructions", count_instructions, true, true},
    {"killed", run_until_killed, true, false}, {"stream", run_stream, false, true},
};

static const struct mode *find_mode(const char *name)
{
    for (size_t i = 0; i < sizeof modes / sizeof *modes; i++)
        if (strcmp(modes[i].name, name) == 0)
            return &modes[i];
    errx(2, "no mode '%s'", name);
}

static struct run run_for_message(const char *message)
{
    if (strcmp(message, "integers") == 0)
        return (struct run){.log = log_integers, .floor = store_integers};
    if (strcmp(message, "mixed") == 0)
        return (struct run){.log = log_with_name, .floor = store_with_name};
    if (strcmp(message, "off") == 0)
        return (struct run){.log = log_switched_off, .floor = store_integers};
    errx(2, "no message '%s'", message);
}

/* It stays, since some loggers are cheaper while they have only one writer. */
static void *log_and_stay(void *argument)
{
    const struct run *run = argument;
    run->log(THREAD_NUMBERS, SECOND_THREAD_CALLS);
    sem_post(&second_thread_has_logged);
    for (;;)
        pause();
    return NULL;
}

static void start_second_thread(struct run *run)
{
    pthread_t thread;
    sem_init(&second_thread_has_logged, 0, 0);
    if (pthread_create(&thread, NULL, log_and_stay, run) != 0)
        errx(1, "cannot start a thread");
    sem_wait(&second_thread_has_logged);
    run->logged_by_others += SECOND_THREAD_CALLS;
}

int main(int argc, char **argv)
{
    if (argc != 7)
        errx(2, "usage: probe MODE MESSAGE OUTPUT WARM_UP SAMPLES SIZE");
    const struct mode *mode = find_mode(argv[1]);
    struct run run = run_for_message(argv[2]);
    run.logged = (int)strtol(argv[4], NULL, 10);
    run.samples = (int)strtol(argv[5], NULL, 10);
    run.size = (int)strtol(argv[6], NULL, 10);
    if (run.samples < 1 || run.size < 1 ||
        (run.samples > SAMPLES_MAX && mode->run != run_until_killed))
        errx(2, "SAMPLES or SIZE is out of range");

    if (mode->run == time_bursts) {
        move_to_core(0);
        printf("distance=%f ", core_distance());
    }
    /* Threads that a logger starts get the second core. */
    if (mode->is_pinned)
        move_to_core(1);
    logger_open(argv[3]);
    if (mode->has_second_thread)
        start_second_thread(&run);
    if (mode->is_pinned)
        move_to_core(0);

    run.log(0, run.logged);
    mode->run(&run);
    logger_close();
    printf("calls=%d\n", run.logged + run.logged_by_others);
    return 0;
}
