#ifndef BENCH_CLOCK_H
#define BENCH_CLOCK_H

#include <stdint.h>
#include <stdlib.h>
#include <time.h>

/* Behind a fence, as any tracer must read it that keeps threads in order. */
static inline uint64_t read_counter(void)
{
#ifdef __x86_64__
    __asm__ volatile("lfence" ::: "memory");
    return __builtin_ia32_rdtsc();
#else
    uint64_t ticks;
    __asm__ volatile("isb; mrs %0, cntvct_el0" : "=r"(ticks) : : "memory");
    return ticks;
#endif
}

static inline double now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

static inline void wait_busily(double ns)
{
    for (double until = now_ns() + ns; now_ns() < until;)
        continue;
}

static inline int compare_samples(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* Sorts the samples. */
static inline double percentile(double *samples, int count, int percent)
{
    qsort(samples, (size_t)count, sizeof *samples, compare_samples);
    return samples[count * percent / 100];
}

#endif
