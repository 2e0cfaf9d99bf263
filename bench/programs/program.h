/* A program that does one of several jobs, named by its first argument: PROGRAM JOB COUNT. */
#ifndef BENCH_PROGRAM_H
#define BENCH_PROGRAM_H

#include <err.h>
#include <stdlib.h>
#include <string.h>

struct job {
    const char *name;
    void (*run)(int count);
};

/* The list ends with a job that has no name. */
static inline int run_job(const struct job *jobs, int argc, char **argv)
{
    for (; argc == 3 && jobs->name; jobs++) {
        if (strcmp(jobs->name, argv[1]) == 0) {
            jobs->run((int)strtol(argv[2], NULL, 10));
            return 0;
        }
    }
    errx(2, "usage: %s JOB COUNT", argv[0]);
}

#endif
