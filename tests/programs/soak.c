/*
 * A seeded run of all that can go wrong at once: threads and children come and go, children are
 * killed, the file system fills and empties, and the recorder, its parent, is stopped for a while.
 * Arguments: a seed, the rounds, and a file to fill the file system with. It prints the calls that
 * were completed, and how many more may have been under way in children that were killed.
 */
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <sys/mman.h>
#include <wakelog.h>

#include "scenario.h"

static atomic_long *completed;
static char text[1500];

static void record_some(uint64_t random, long count)
{
    for (long i = 0; i != count; i++, ++*completed) {
        uint64_t choice = next_random(&random) % 1000;
        if (choice < 2)
            WAKE_WARN("warning %ld", i);
        else if (choice < 10)
            WAKE_INFO("long %ld %s", i, text + choice * 100);
        else if (choice < 200)
            WAKE_DEBUG("limited %ld", i);
        else
            WAKE_DEBUG("step %ld %d", i, (int)choice);
    }
}

static void *work(void *seed)
{
    record_some((uintptr_t)seed, (long)((uintptr_t)seed % 3000));
    return NULL;
}

static void run_workers(uint64_t *random)
{
    pthread_t threads[6];
    for (int i = 0; i < 6; i++)
        threads[i] = start_thread(work, (long)next_random(random));
    for (int i = 0; i < 6; i++)
        pthread_join(threads[i], NULL);
}

/* Returns whether it was killed. */
static bool run_child(uint64_t *random)
{
    uint64_t seed = next_random(random);
    bool is_killed = seed % 2;
    long before = *completed;
    pid_t child = fork();
    if (child == 0) {
        record_some(seed, is_killed ? -1 : (long)(seed % 2000));
        seed % 4 ? _exit(0) : exit(0);
    }
    while (is_killed && *completed < before + (long)(seed % 2000))
        sched_yield();
    if (is_killed)
        kill(child, SIGKILL);
    status_of(child);
    return is_killed;
}

static void fill_or_empty(const char *filler)
{
    if (unlink(filler) == 0)
        return;
    int fd = open(filler, O_WRONLY | O_CREAT, 0600);
    static const char zeros[65536];
    while (write(fd, zeros, sizeof zeros) > 0)
        continue;
    close(fd);
}

static void soak(void)
{
    uint64_t random = (uint64_t)number_argument(0);
    pid_t recorder = getppid();
    long killed = 0;
    completed =
        mmap(NULL, sizeof *completed, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    REQUIRE(completed != MAP_FAILED);
    memset(text, 'x', sizeof text - 1);
    for (long round = 0; round < number_argument(1); round++) {
        run_workers(&random);
        killed += run_child(&random);
        if (next_random(&random) % 5 == 0)
            fill_or_empty(scenario_arguments[2]);
        if (round % 40 == 20 || round % 40 == 28)
            kill(recorder, round % 40 == 20 ? SIGSTOP : SIGCONT);
    }
    kill(recorder, SIGCONT);
    unlink(scenario_arguments[2]);
    printf("%ld %ld\n", *completed, killed);
}

int main(int argc, char **argv)
{
    (void)argc;
    return play_scenario((struct scenario[]){{"soak", soak}, {0}}, argv);
}
