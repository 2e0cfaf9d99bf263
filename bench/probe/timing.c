/* The time of a call, at several paces. The floor and the logger take turns in one process. */
#include <err.h>
#include <pthread.h>
#include <stdio.h>

#include "probe.h"

enum {
    BURST_PAUSE_NS = 2000000,
    BURSTS_IN_A_TURN = 50,
    SWEEP_BYTES = 16 << 20,
    WORK_STEPS = 64,
};

static double floor_samples[SAMPLES_MAX], log_samples[SAMPLES_MAX];

static int next_numbers(struct run *run)
{
    run->logged += run->size;
    return run->logged - run->size;
}

static double time_calls(loop_fn *loop, int first, int count)
{
    double start = now_ns();
    loop(first, count);
    return (now_ns() - start) / count;
}

static void print_samples(const struct run *run, double scale)
{
    printf("call=%f p99=%f floor=%f floor_p99=%f ",
           percentile(log_samples, run->samples, 50) * scale,
           percentile(log_samples, run->samples, 99) * scale,
           percentile(floor_samples, run->samples, 50) * scale,
           percentile(floor_samples, run->samples, 99) * scale);
}

void time_steady(struct run *run)
{
    for (int i = 0; i < run->samples; i++) {
        floor_samples[i] = time_calls(run->floor, 0, run->size);
        log_samples[i] = time_calls(run->log, next_numbers(run), run->size);
    }
    print_samples(run, 1);
}

__attribute__((noinline)) static double count_ticks(loop_fn *loop, int first, int count)
{
    uint64_t start = read_counter();
    loop(first, count);
    return (double)(read_counter() - start);
}

/*
 * A few calls are too short for clock_gettime, so they are timed in ticks. A turn begins with calls
 * that are not timed, since those have paused for the whole turn of the other side.
 */
static void time_after(struct run *run, void (*prepare)(void))
{
    double start_ns = now_ns();
    uint64_t start_ticks = read_counter();
    for (int turn = 0; turn < run->samples; turn += BURSTS_IN_A_TURN) {
        int end = turn + BURSTS_IN_A_TURN < run->samples ? turn + BURSTS_IN_A_TURN : run->samples;
        run->floor(0, run->size);
        for (int i = turn; i < end; i++) {
            prepare();
            floor_samples[i] = count_ticks(run->floor, i * run->size, run->size);
        }
        run->log(next_numbers(run), run->size);
        for (int i = turn; i < end; i++) {
            prepare();
            log_samples[i] = count_ticks(run->log, next_numbers(run), run->size);
        }
    }
    print_samples(run, (now_ns() - start_ns) / (double)(read_counter() - start_ticks) / run->size);
}

static void pause_for_burst(void)
{
    wait_busily(BURST_PAUSE_NS);
}

void time_bursts(struct run *run)
{
    time_after(run, pause_for_burst);
}

static void sweep_memory(void)
{
    static volatile char memory[SWEEP_BYTES];
    for (size_t i = 0; i < sizeof memory; i += 64)
        memory[i]++;
}

void time_cold(struct run *run)
{
    time_after(run, sweep_memory);
}

static void call_nothing(int first, int count)
{
    (void)first;
    (void)count;
}

/* The work is a chain of multiplications, which a processor could overlap with the calls. */
__attribute__((noinline)) static double time_between_work(loop_fn *loop, int first, int count)
{
    uint64_t value = 3;
    __asm__ volatile("" : "+r"(loop));
    double start = now_ns();
    REPEAT(i, first, count) {
        for (int step = 0; step < WORK_STEPS; step++) {
            value = value * value + 1;
            __asm__ volatile("" : "+r"(value));
        }
        loop(i, 1);
    }
    return (now_ns() - start) / count;
}

void time_spaced(struct run *run)
{
    static double work[SAMPLES_MAX];
    for (int i = 0; i < run->samples; i++) {
        work[i] = time_between_work(call_nothing, 0, run->size);
        floor_samples[i] = time_between_work(run->floor, 0, run->size) - work[i];
        log_samples[i] = time_between_work(run->log, next_numbers(run), run->size) - work[i];
    }
    print_samples(run, 1);
    printf("work=%f ", percentile(work, run->samples, 50));
}

struct runner {
    const struct run *run;
    int rank, next;
    pthread_barrier_t *barrier;
    double alone[SAMPLES_MAX], together[SAMPLES_MAX];
};

/* Each sample has three turns: one thread, the other, then both. */
static void *take_turns(void *argument)
{
    struct runner *runner = argument;
    const struct run *run = runner->run;
    move_to_core(runner->rank);
    for (int i = 0; i < run->samples * 3; i++) {
        int turn = i % 3;
        pthread_barrier_wait(runner->barrier);
        if (turn != runner->rank && turn != 2)
            continue;
        (turn == 2 ? runner->together : runner->alone)[i / 3] =
            time_calls(run->log, runner->next, run->size);
        runner->next += run->size;
    }
    return NULL;
}

void time_two_threads(struct run *run)
{
    static pthread_barrier_t barrier;
    static struct runner one, other;
    int samples = run->samples;
    pthread_barrier_init(&barrier, NULL, 2);
    one.barrier = other.barrier = &barrier;
    one.run = other.run = run;
    one.next = run->logged;
    other.rank = 1;
    other.next = 2 * THREAD_NUMBERS;

    pthread_t thread;
    if (pthread_create(&thread, NULL, take_turns, &other) != 0)
        errx(1, "cannot start a thread");
    take_turns(&one);
    pthread_join(thread, NULL);
    run->logged = one.next;
    run->logged_by_others += 2 * samples * run->size;
    printf("alone=%f together=%f ",
           (percentile(one.alone, samples, 50) + percentile(other.alone, samples, 50)) / 2,
           (percentile(one.together, samples, 50) + percentile(other.together, samples, 50)) / 2);
}
