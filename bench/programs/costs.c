/* What tags cost, and how long the command can hold up a program. */
#include <stdio.h>
#include <unistd.h>
#include <wakelog.h>

#include "probe.h"
#include "program.h"

enum { SAMPLES = 51, TICK_US = 5000, CALLS_BETWEEN_READINGS = 100 };

/* For the many sites that are linked in. */
int next_port(void);
int next_port(void)
{
    return 0;
}

static void record_only(int first, int count)
{
    REPEAT(i, first, count)
        WAKE_INFO(INTEGERS_FORMAT, i, STATE(i), LID(i));
}

static void tag_and_record(int first, int count)
{
    REPEAT(i, first, count) {
        wake_tag("conn", i);
        WAKE_INFO(INTEGERS_FORMAT, i, STATE(i), LID(i));
    }
}

static void call_in_vain(int first, int count)
{
    REPEAT(i, first, count)
        WAKE_TRACE(INTEGERS_FORMAT, i, STATE(i), LID(i));
}

static double median_ns(loop_fn *loop, int count)
{
    double samples[SAMPLES];
    for (int i = 0; i < SAMPLES; i++) {
        double start = now_ns();
        loop(0, count);
        samples[i] = (now_ns() - start) / count;
    }
    return percentile(samples, SAMPLES, 50);
}

static void time_tags(int count)
{
    double both = median_ns(tag_and_record, count);
    double record = median_ns(record_only, count);
    if (wake_control("func call_in_vain if conn==-1 +r") < 0)
        errx(1, "the condition was refused");
    double refusal = median_ns(call_in_vain, count);
    double refusal_instructions = instructions_each(call_in_vain);
    printf("tag=%f refusal=%f refusal_instructions=%f\n", both - record, refusal,
           refusal_instructions);
}

static void say_ready(void)
{
    puts("ready");
    fflush(stdout);
}

static double thread_cpu_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

/* The site is off until the driver switches it on for a while. */
static void tick(int milliseconds)
{
    double worst = 0;
    WAKE_INFO("the first record prepares the thread");
    say_ready();
    for (double until = now_ns() + milliseconds * 1e6; now_ns() < until; usleep(TICK_US)) {
        double start = thread_cpu_ns();
        WAKE_TRACE("tick");
        double took = thread_cpu_ns() - start;
        worst = took > worst ? took : worst;
    }
    printf("worst=%f\n", worst);
}

static void flood(int milliseconds)
{
    double worst = 0;
    unsigned long noise = 1;
    say_ready();
    for (double last = now_ns(), until = last + milliseconds * 1e6; last < until;) {
        for (int i = 0; i < CALLS_BETWEEN_READINGS; i++) {
            noise = noise * 6364136223846793005UL + 1;
            WAKE_DEBUG("noise %lu", noise);
        }
        double now = now_ns();
        worst = now - last > worst ? now - last : worst;
        last = now;
    }
    printf("worst=%f\n", worst);
}

/* They do not compress, so that few fill many files. */
static void record_noise(int count)
{
    unsigned long noise = 1;
    for (int i = 0; i < count; i++) {
        noise = noise * 6364136223846793005UL + 1;
        WAKE_DEBUG("noise %lu", noise);
    }
}

static void fail_midway(int count)
{
    record_only(0, count / 2);
    WAKE_ERROR("the one error");
    record_only(count / 2, count - count / 2);
}

static const struct job jobs[] = {
    {"tags", time_tags},     {"tick", tick},         {"flood", flood},
    {"noise", record_noise}, {"error", fail_midway}, {NULL, NULL},
};

int main(int argc, char **argv)
{
    return run_job(jobs, argc, argv);
}
