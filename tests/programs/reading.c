/*
 * Records for the reading options and for clocks that disagree. The first argument names the case.
 */
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include <wakelog.h>

static void write_file(const char *path, const char *text)
{
    FILE *file = fopen(path, "w");
    if (!file || fputs(text, file) < 0 || fclose(file) != 0)
        exit(3);
}

/* For libfaketime, which reads this file at each call. */
static void step_clock(const char *offset)
{
    write_file(getenv("FAKETIME_TIMESTAMP_FILE"), offset);
}

static void sleep_ms(long ms)
{
    nanosleep(&(struct timespec){ms / 1000, ms % 1000 * 1000000}, NULL);
}

static void sleep_in_scope(long ms, const char *step)
{
    WAKE_SCOPE();
    WAKE_INFO("sleeping %ld", ms);
    if (step)
        step_clock(step);
    if (ms)
        sleep_ms(ms);
}

static void serve(void)
{
    WAKE_SCOPE();
    for (int i = 0; i < 9; i++)
        sleep_in_scope(i == 4 ? 1200 : 0, NULL);
    WAKE_INFO("served");
}

static void steps(void)
{
    sleep_in_scope(1200, "+1h");
    for (int i = 0; i < 40000; i++)
        WAKE_DEBUG("ahead %d", i);
    sleep_in_scope(1200, "-1h");
    WAKE_INFO("behind");
}

/* Each line of input is a number of records to make. They are numbered on. */
static void count_on_demand(void)
{
    long made = 0;
    for (char line[32]; fgets(line, sizeof line, stdin); fflush(stdout)) {
        for (long left = strtol(line, NULL, 10); left > 0; left--)
            WAKE_DEBUG("record %ld", ++made);
        printf("%ld\n", made);
    }
}

static pthread_barrier_t turn;

static void *take_turns(void *name)
{
    for (int i = 0; i < 10; i++) {
        WAKE_DEBUG("%s %d", (const char *)name, i);
        pthread_barrier_wait(&turn);
    }
    return NULL;
}

static void two_threads(void)
{
    pthread_t other;
    pthread_barrier_init(&turn, NULL, 2);
    pthread_create(&other, NULL, take_turns, "left");
    take_turns("right");
    pthread_join(other, NULL);
}

static void *record_once(void *unused)
{
    WAKE_DEBUG("brief");
    return unused;
}

static void *flood(void *unused)
{
    for (int i = 0; i < 30000; i++)
        WAKE_DEBUG("flood %d", i);
    pthread_barrier_wait(&turn);
    return record_once(unused);
}

static void many_floods(void)
{
    pthread_t threads[100];
    pthread_barrier_init(&turn, NULL, 100);
    for (int i = 0; i < 100; i++)
        pthread_create(&threads[i], NULL, flood, NULL);
    for (int i = 0; i < 100; i++)
        pthread_join(threads[i], NULL);
}

/* Takes the numbers from `first` on, by turns with a partner behind two pipes. */
static void rally(int first, int in, int out)
{
    char ball = 0;
    for (int i = first; i < 400; i += 2) {
        if (i && read(in, &ball, 1) != 1)
            exit(3);
        WAKE_INFO("%d", i);
        if (write(out, &ball, 1) != 1 && i != 399)
            exit(3);
    }
}

static void rally_with_child_in_other_time(void)
{
    int down[2], up[2];
    if (pipe(down) != 0 || pipe(up) != 0 || unshare(CLONE_NEWTIME) != 0)
        exit(3);
    write_file("/proc/self/timens_offsets", "monotonic 86400 0\nboottime 86400 0\n");
    if (fork() == 0) {
        rally(1, down[0], up[1]);
        exit(0);
    }
    rally(0, up[0], down[1]);
    wait(NULL);
}

int main(int argc, char **argv)
{
    const char *name = argc > 1 ? argv[1] : "";
    signal(SIGPIPE, SIG_IGN);
    if (strcmp(name, "serve") == 0)
        serve();
    else if (strcmp(name, "steps") == 0)
        steps();
    else if (strcmp(name, "count") == 0)
        count_on_demand();
    else if (strcmp(name, "threads") == 0)
        two_threads();
    else if (strcmp(name, "floods") == 0)
        many_floods();
    else if (strcmp(name, "ping") == 0 || strcmp(name, "pong") == 0)
        rally(name[1] == 'o', STDIN_FILENO, STDOUT_FILENO);
    else if (strcmp(name, "fork") == 0)
        rally_with_child_in_other_time();
    else
        return 2;
    return 0;
}
