/*
 * Records whose whole text follows from a thread and a number, in shapes that take each way through
 * the runtime, and a check of a trace that holds them.
 */
#ifndef TESTS_NUMBERED_H
#define TESTS_NUMBERED_H

#include <fcntl.h>
#include <spawn.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <sys/mman.h>
#include <wakelog.h>

#include "scenario.h"

enum { NUMBERED_THREADS_MAX = 8, LONG_TEXT = 700 };

/* Each site's first 256 records are kept longer. By this number even the rarest site is hot. */
enum { ALL_SITES_HOT = 256 * 61 };

#define INTEGERS(t, n) "n %ld %ld %lx", t, n, (unsigned long)(n)*0x9e3779b97f4a7c15U
#define MIXED(t, n) "n %ld %ld %s %.1f", t, n, letters((n) % 40), (double)(n) / 2
#define GENERAL(t, n) "n %ld %ld %.3s", t, n, letters((n) % 7)
#define SPLIT(t, n) "n %ld %ld %s %ld", t, n, letters(LONG_TEXT - (n) % 9), n
#define IN_SHAPE(action, t, n)               \
    ((n) % 61 == 60  ? action(SPLIT(t, n))   \
     : (n) % 5 == 3  ? action(MIXED(t, n))   \
     : (n) % 11 == 9 ? action(GENERAL(t, n)) \
                     : action(INTEGERS(t, n)))

static char all_letters[LONG_TEXT + 1];

__attribute__((constructor)) static void fill_letters(void)
{
    for (int i = 0; i < LONG_TEXT; i++)
        all_letters[i] = (char)('a' + i % 23);
}

static inline const char *letters(long length)
{
    return all_letters + LONG_TEXT - length;
}

static inline void write_numbered(long thread, long number)
{
    IN_SHAPE(WAKE_INFO, thread, number);
}

static inline bool is_numbered(const char *message, long thread, long number)
{
    char expected[LONG_TEXT + 100];
#define EXPECT(...) snprintf(expected, sizeof expected, __VA_ARGS__)
    IN_SHAPE(EXPECT, thread, number);
    return strcmp(message, expected) == 0;
}

/* How many calls each thread has completed, in a file that outlives the writer. */
struct progress {
    struct {
        _Alignas(64) _Atomic long completed;
    } of[NUMBERED_THREADS_MAX];
};

static inline struct progress *map_progress(void)
{
    FILE *file = fopen("progress", "a+");
    REQUIRE(file && ftruncate(fileno(file), sizeof(struct progress)) == 0);
    struct progress *progress =
        mmap(NULL, sizeof *progress, PROT_READ | PROT_WRITE, MAP_SHARED, fileno(file), 0);
    REQUIRE(progress != MAP_FAILED);
    fclose(file);
    return progress;
}

struct census {
    long next[NUMBERED_THREADS_MAX]; /* one more than each thread's last number */
    long shown, lost, holes;
};

static inline void count_line(struct census *census, char *line)
{
    line[strcspn(line, "\n")] = '\0';
    if (strncmp(line, "-- ", 3) == 0) {
        char *words = strstr(line, " record");
        while (words && words[-1] != ' ')
            words--;
        census->lost += words && strstr(words, " lost") ? strtol(words, NULL, 10) : 0;
        return;
    }
    char *message = strstr(line, ": n ");
    REQUIRE(message);
    char *end = NULL;
    long thread = strtol(message + 4, &end, 10);
    long number = strtol(end, NULL, 10);
    REQUIRE(thread >= 0 && thread < NUMBERED_THREADS_MAX);
    REQUIRE(is_numbered(message + 2, thread, number));
    REQUIRE(number >= census->next[thread]);
    census->holes += census->next[thread] > ALL_SITES_HOT && number != census->next[thread];
    census->next[thread] = number + 1;
    census->shown++;
}

/* Requires every record to be whole, and each thread's to be in order. */
static inline struct census take_census(FILE *lines)
{
    struct census census = {0};
    char line[LONG_TEXT + 400];
    while (fgets(line, sizeof line, lines))
        count_line(&census, line);
    return census;
}

static inline struct census census_of_show(const char *target)
{
    int ends[2];
    pid_t show = 0;
    posix_spawn_file_actions_t actions;
    char *arguments[] = {"wakelog", "show", (char *)target, NULL};
    REQUIRE(pipe2(ends, O_CLOEXEC) == 0);
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    REQUIRE(posix_spawnp(&show, "wakelog", &actions, NULL, arguments, environ) == 0);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    FILE *lines = fdopen(ends[0], "r");
    REQUIRE(lines);
    struct census census = take_census(lines);
    fclose(lines);
    REQUIRE(status_of(show) == 0);
    return census;
}

/* A thread may have published one record more than it had time to count. */
static inline void require_complete(const struct census *census, const struct progress *progress)
{
    long written = 0;
    for (int thread = 0; thread < NUMBERED_THREADS_MAX; thread++) {
        long completed = progress->of[thread].completed;
        REQUIRE(census->next[thread] == completed || census->next[thread] == completed + 1);
        written += census->next[thread];
    }
    REQUIRE(census->holes == 0);
    REQUIRE(census->shown + census->lost == written);
}

#endif
