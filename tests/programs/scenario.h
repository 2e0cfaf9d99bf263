/* For programs that play one of several scenarios, chosen by their first argument. */
#ifndef TESTS_SCENARIO_H
#define TESTS_SCENARIO_H

#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define REQUIRE(condition) \
    ((condition)           \
         ? (void)0         \
         : (fprintf(stderr, "%s:%d: failed: %s\n", __FILE__, __LINE__, #condition), _exit(99)))

struct scenario {
    const char *name;
    void (*play)(void);
};

/* The arguments after the scenario's name. */
static char **scenario_arguments;

/* The list ends with an empty entry. */
static inline int play_scenario(const struct scenario *scenario, char **argv)
{
    REQUIRE(argv[1]);
    while (scenario->name && strcmp(scenario->name, argv[1]) != 0)
        scenario++;
    REQUIRE(scenario->name);
    scenario_arguments = argv + 2;
    setvbuf(stdout, NULL, _IOLBF, 0);
    scenario->play();
    return 0;
}

static inline long number_argument(int index)
{
    REQUIRE(scenario_arguments[index]);
    return strtol(scenario_arguments[index], NULL, 10);
}

static inline pthread_t start_thread(void *(*body)(void *), long argument)
{
    pthread_t thread;
    pthread_attr_t small;
    pthread_attr_init(&small);
    pthread_attr_setstacksize(&small, 256 * 1024);
    REQUIRE(pthread_create(&thread, &small, body, (void *)argument) == 0);
    pthread_attr_destroy(&small);
    return thread;
}

/* Runs `body` with the arguments 0 to `count` - 1 at once, and waits for all. */
static inline void run_threads(void *(*body)(void *), long count)
{
    pthread_t *threads = calloc((size_t)count, sizeof *threads);
    REQUIRE(threads);
    for (long i = 0; i < count; i++)
        threads[i] = start_thread(body, i);
    for (long i = 0; i < count; i++)
        pthread_join(threads[i], NULL);
    free(threads);
}

static inline int status_of(pid_t child)
{
    int status = 0;
    REQUIRE(waitpid(child, &status, 0) > 0);
    return status;
}

static inline uint64_t next_random(uint64_t *state)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return *state >> 33;
}

#endif
