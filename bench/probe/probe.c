/*
 * Drives one logger in one way, and prints what it measured as NAME=VALUE words.
 *
 *     probe MODE OUTPUT WARM_UP SAMPLES SIZE
 *
 * It first logs WARM_UP messages, then takes SAMPLES timings of SIZE calls each.
 */
#include <err.h>
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/ptrace.h>
#include <sys/wait.h>
#include <unistd.h>

#include "clock.h"
#include "logger.h"

enum { SAMPLES_MAX = 100000, PAUSE_NS = 100000 };

typedef void loop_fn(int first, int count);

static int warm_up, samples, size;
static int logged;
static cpu_set_t allowed_cpus;

/* Threads that a logger starts inherit the second processor; the probe then moves to the first. */
static void move_to_cpu(int rank)
{
    for (size_t cpu = 0; cpu < CPU_SETSIZE; cpu++) {
        if (CPU_ISSET(cpu, &allowed_cpus) && rank-- == 0) {
            cpu_set_t one;
            CPU_ZERO(&one);
            CPU_SET(cpu, &one);
            sched_setaffinity(0, sizeof one, &one);
        }
    }
}

static void read_counter_only(int first, int count)
{
    REPEAT(i, first, count)
        __asm__ volatile("" : : "r"(read_counter()));
}

static void do_nothing(int first, int count)
{
    REPEAT(i, first, count)
        __asm__ volatile("");
}

static void log_with_string(int first, int count)
{
    static char name[] = MIXED_NAME;
    log_mixed(first, count, name);
}

static double time_calls(loop_fn *loop, int first)
{
    double start = now_ns();
    loop(first, size);
    return (now_ns() - start) / size;
}

static void pause_between_bursts(void)
{
    for (double until = now_ns() + PAUSE_NS; now_ns() < until;)
        continue;
}

static void run_stream(void)
{
    log_integers(logged, size);
    logged += size;
}

static void run_steady(void)
{
    static double counter[SAMPLES_MAX], record[SAMPLES_MAX];
    for (int i = 0; i < samples; i++, logged += size) {
        counter[i] = time_calls(read_counter_only, 0);
        record[i] = time_calls(log_integers, logged);
    }
    printf("counter=%f call=%f ", percentile(counter, samples, 50),
           percentile(record, samples, 50));
}

/* A burst is too short for clock_gettime, so it is timed in ticks. */
static void time_bursts(loop_fn *loop)
{
    static double ticks[SAMPLES_MAX];
    double start_ns = now_ns();
    uint64_t start_ticks = read_counter();
    for (int i = 0; i < samples; i++, logged += size) {
        pause_between_bursts();
        uint64_t start = read_counter();
        loop(logged, size);
        ticks[i] = (double)(read_counter() - start);
    }
    double scale = (now_ns() - start_ns) / (double)(read_counter() - start_ticks) / size;
    printf("p50=%f p99=%f ", percentile(ticks, samples, 50) * scale,
           percentile(ticks, samples, 99) * scale);
}

static void run_bursts(void)
{
    time_bursts(log_integers);
}

static void run_mixed(void)
{
    time_bursts(log_with_string);
}

struct runner {
    int rank, next;
    pthread_barrier_t *barrier;
    double alone[SAMPLES_MAX], together[SAMPLES_MAX];
};

/* Each sample has three turns: one thread, the other, then both. */
static void *take_turns(void *argument)
{
    struct runner *runner = argument;
    move_to_cpu(runner->rank);
    for (int i = 0; i < samples * 3; i++) {
        int turn = i % 3;
        pthread_barrier_wait(runner->barrier);
        if (turn != runner->rank && turn != 2)
            continue;
        (turn == 2 ? runner->together : runner->alone)[i / 3] =
            time_calls(log_integers, runner->next);
        runner->next += size;
    }
    return NULL;
}

static void run_threads(void)
{
    static pthread_barrier_t barrier;
    static struct runner one, other;
    pthread_barrier_init(&barrier, NULL, 2);
    one.barrier = other.barrier = &barrier;
    one.next = logged;
    other.rank = 1;
    other.next = SECOND_THREAD_FIRST;

    pthread_t thread;
    if (pthread_create(&thread, NULL, take_turns, &other) != 0)
        errx(1, "cannot start a thread");
    take_turns(&one);
    pthread_join(thread, NULL);
    logged += 4 * samples * size;
    printf("alone=%f together=%f ",
           (percentile(one.alone, samples, 50) + percentile(other.alone, samples, 50)) / 2,
           (percentile(one.together, samples, 50) + percentile(other.together, samples, 50)) / 2);
}

/* Logs bursts until a timer kills it after SAMPLES microseconds. The file "completed" counts them.
 */
static void run_until_killed(void)
{
    int fd = open("completed", O_RDWR | O_CREAT | O_TRUNC, 0600);
    if (fd < 0 || ftruncate(fd, sizeof(int)) != 0)
        err(1, "completed");
    volatile int *completed = mmap(NULL, sizeof(int), PROT_WRITE, MAP_SHARED, fd, 0);
    struct sigevent death = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGKILL};
    struct itimerspec when = {.it_value = {samples / 1000000, samples % 1000000 * 1000L}};
    timer_t timer;
    if (completed == MAP_FAILED || timer_create(CLOCK_MONOTONIC, &death, &timer) != 0 ||
        timer_settime(timer, 0, &when, NULL) != 0)
        err(1, "cannot arrange to be killed");
    for (;; pause_between_bursts()) {
        for (int i = 0; i < size; i++) {
            log_integers(logged++, 1);
            *completed = logged;
        }
    }
}

/* Counts the instructions of a loop by single-stepping a copy of this process through it. */
static long count_steps(loop_fn *loop, int count)
{
    pid_t child = fork();
    if (child == 0) {
        if (ptrace(PTRACE_TRACEME, 0, NULL, NULL) == 0 && raise(SIGSTOP) == 0)
            loop(0, count);
        _exit(0);
    }
    long steps = 0;
    for (int status; waitpid(child, &status, 0) == child && WIFSTOPPED(status); steps++)
        ptrace(PTRACE_SINGLESTEP, child, NULL, NULL);
    if (steps == 0)
        errx(1, "cannot single-step here");
    return steps;
}

static double steps_each(loop_fn *loop)
{
    return (double)(count_steps(loop, 2 * size) - count_steps(loop, size)) / size;
}

static void run_off(void)
{
    printf("instructions=%f ", steps_each(log_switched_off) - steps_each(do_nothing));
}

static const struct mode {
    const char *name;
    void (*run)(void);
} modes[] = {
    {"stream", run_stream},       {"steady", run_steady},   {"bursts", run_bursts},
    {"mixed", run_mixed},         {"threads", run_threads}, {"off", run_off},
    {"killed", run_until_killed},
};

static const struct mode *find_mode(const char *name)
{
    for (size_t i = 0; i < sizeof modes / sizeof *modes; i++)
        if (strcmp(modes[i].name, name) == 0)
            return &modes[i];
    errx(2, "no mode '%s'", name);
}

int main(int argc, char **argv)
{
    if (argc != 6)
        errx(2, "usage: probe MODE OUTPUT WARM_UP SAMPLES SIZE");
    const struct mode *mode = find_mode(argv[1]);
    warm_up = (int)strtol(argv[3], NULL, 10);
    samples = (int)strtol(argv[4], NULL, 10);
    size = (int)strtol(argv[5], NULL, 10);
    if (samples < 1 || size < 1 || (samples > SAMPLES_MAX && mode->run != run_until_killed))
        errx(2, "SAMPLES or SIZE is out of range");

    sched_getaffinity(0, sizeof allowed_cpus, &allowed_cpus);
    bool is_pinned = mode->run != run_stream;
    if (is_pinned)
        move_to_cpu(1);
    logger_open(argv[2]);
    if (is_pinned)
        move_to_cpu(0);

    log_integers(0, warm_up);
    logged = warm_up;
    mode->run();
    logger_close();
    printf("calls=%d\n", logged);
    return 0;
}
