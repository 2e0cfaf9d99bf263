/* What the files of the probe share. */
#ifndef BENCH_PROBE_H
#define BENCH_PROBE_H

#include "clock.h"
#include "logger.h"

enum { SAMPLES_MAX = 100000 };

/* Makes `count` calls, numbered from `first`. */
typedef void loop_fn(int first, int count);

struct run {
    loop_fn *log, *floor;
    int samples, size;
    int logged; /* by the main thread */
    int logged_by_others;
};

/* The least that a record can cost: one read of the counter, and plain stores. */
void store_integers(int first, int count);
void store_mixed(int first, int count, const char *name);

/* Each prints what it measured as NAME=VALUE words. */
void time_steady(struct run *run);
void time_bursts(struct run *run);
void time_cold(struct run *run);
void time_spaced(struct run *run);
void time_two_threads(struct run *run);

/* The instructions of one call, without those of its loop. */
double instructions_each(loop_fn *loop);

/* Keeps this thread, and those that it starts, on the first or second of the process's cores. */
void move_to_core(int rank);
/* The nanoseconds that a store takes from one of those to the other; 0 if there is only one. */
double core_distance(void);

#endif
