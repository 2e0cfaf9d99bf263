/* Runs that end in different ways. Each argument is a step. */
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>
#include <wakelog.h>

static void check(int holds)
{
    if (!holds)
        _exit(99);
}

static void write_pid(void)
{
    FILE *file = fopen("pid.new", "w");
    check(file && fprintf(file, "%d\n", getpid()) > 0 && fclose(file) == 0);
    check(rename("pid.new", "pid") == 0);
}

static void await_orphaning(pid_t parent)
{
    while (getppid() == parent)
        usleep(1000);
}

static void become_daemon(void)
{
    pid_t launcher = getpid();
    check(daemon(1, 1) == 0);
    await_orphaning(launcher);
}

/* The launcher leaves once the daemon has recorded, and says that it is ready. */
static void launch(int forks, void (*leave)(int))
{
    int ready[2];
    char byte = 0;
    pid_t launcher = getpid();
    check(pipe(ready) == 0);
    WAKE_INFO("launching");
    if (fork()) {
        check(read(ready[0], &byte, 1) == 1);
        leave(0);
    }
    setsid();
    if (forks > 1 && fork())
        _exit(0);
    WAKE_INFO("ready");
    check(write(ready[1], &byte, 1) == 1);
    while (kill(launcher, 0) == 0 && getppid() == launcher)
        usleep(1000);
    usleep(forks > 1 ? 200000 : 0);
}

/* The launcher is slow: it leaves only when its child has ended. */
static void launch_slowly(void)
{
    pid_t child = fork();
    if (child) {
        waitpid(child, NULL, 0);
        _exit(0);
    }
    setsid();
}

/* Each worker exits when its master has gone, or with `stay` lives on. */
static void start_workers(int count, int stay)
{
    int ready[2];
    char byte = 0;
    pid_t master = getpid();
    check(pipe(ready) == 0);
    for (int i = 0; i < count; i++) {
        if (fork() == 0) {
            WAKE_INFO("worker %d", i);
            check(write(ready[1], &byte, 1) == 1);
            await_orphaning(master);
            while (stay && access("stop", F_OK) != 0)
                usleep(10000);
            WAKE_INFO("worker %d leaves", i);
            exit(0);
        }
        check(read(ready[0], &byte, 1) == 1);
    }
}

static void flood(void)
{
    for (long i = 0; i < 100000; i++)
        WAKE_DEBUG("step %ld %ld %ld", i, i, i);
}

static void *flood_for_ever(void *unused)
{
    for (;; flood())
        WAKE_INFO("again");
    return unused;
}

static void start_busy_threads(void)
{
    pthread_t thread;
    for (int i = 0; i < 2; i++)
        check(pthread_create(&thread, NULL, flood_for_ever, NULL) == 0);
    usleep(2000);
}

/* They all exit at once, when the last has been forked. */
static void fork_crowd(long count)
{
    int gate[2];
    int status = 0;
    char byte = 0;
    check(pipe(gate) == 0);
    for (long i = 0; i < count; i++) {
        if (fork() == 0) {
            WAKE_INFO("child %ld", i);
            check(close(gate[1]) == 0 && read(gate[0], &byte, 1) == 0);
            exit(0);
        }
    }
    close(gate[1]);
    while (wait(&status) > 0)
        check(status == 0);
}

/* A child that has dropped root claims, in every count that it maps, that the folder is full. */
static void fork_liar(void)
{
    char line[4096];
    int status = 0;
    if (fork()) {
        check(wait(&status) > 0 && status == 0);
        return;
    }
    FILE *maps = fopen("/proc/self/maps", "r");
    check(maps && setuid(65534) == 0);
    while (fgets(line, sizeof line, maps))
        if (strstr(line, ".wakelog-room-"))
            memset((void *)strtoul(line, NULL, 16), 1, 8);
    _exit(0);
}

static void lose_child(void)
{
    pid_t child = fork();
    if (child == 0) {
        write_pid();
        WAKE_INFO("child");
        raise(SIGKILL);
    }
    check(waitpid(child, NULL, 0) == child);
    WAKE_INFO("reaped");
}

static void *await_stop(void *unused)
{
    for (int i = 0; i < 6000 && access("stop", F_OK) != 0; i++)
        usleep(10000);
    return unused;
}

static void end_by(const char *step)
{
    if (strcmp(step, "abort") == 0)
        abort();
    if (strcmp(step, "kill") == 0)
        raise(SIGKILL);
    if (strcmp(step, "exec") == 0)
        execlp("true", "true", NULL);
    if (strcmp(step, "leave-main") == 0) {
        pthread_t thread;
        check(pthread_create(&thread, NULL, await_stop, NULL) == 0);
        pthread_exit(NULL);
    }
    WAKE_INFO("%s", step);
}

static void take(const char *step)
{
    if (strcmp(step, "pid") == 0)
        write_pid();
    else if (strcmp(step, "wait") == 0)
        await_stop(NULL);
    else if (strcmp(step, "daemon") == 0)
        become_daemon();
    else if (strcmp(step, "launch-slowly") == 0)
        launch_slowly();
    else if (strncmp(step, "launch", 6) == 0)
        launch(strstr(step, "twice") ? 2 : 1, strstr(step, "_exit") ? _exit : exit);
    else if (strncmp(step, "workers", 7) == 0)
        start_workers(2, strstr(step, "stay") != NULL);
    else if (strcmp(step, "lose-child") == 0)
        lose_child();
    else if (strcmp(step, "error") == 0)
        WAKE_ERROR("the cause");
    else if (strcmp(step, "flood") == 0)
        flood();
    else if (strcmp(step, "busy") == 0)
        start_busy_threads();
    else if (strncmp(step, "crowd-", 6) == 0)
        fork_crowd(strtol(step + 6, NULL, 10));
    else if (strcmp(step, "liar") == 0)
        fork_liar();
    else
        end_by(step);
}

int main(int count, char **steps)
{
    for (int i = 1; i < count; i++)
        take(steps[i]);
    return 0;
}
