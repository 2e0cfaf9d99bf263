/* Steps before and inside a strict sandbox. Each argument is one. */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdbool.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <wakelog.h>

#include "strict_filter.h"

static void *work(void *name)
{
    if (name)
        pthread_setname_np(pthread_self(), (const char *)name);
    WAKE_INFO("thread");
    return NULL;
}

static void fork_child(void)
{
    pid_t child = fork();
    if (child == 0) {
        WAKE_INFO("child");
        run_threads(work, 1);
        exit(0);
    }
    REQUIRE(status_of(child) == 0);
}

/* As a program that finds descriptor 2 free. */
static void open_data(int access)
{
    close(STDERR_FILENO);
    REQUIRE(open("data", access | O_CREAT | O_CLOEXEC, 0600) == STDERR_FILENO);
}

static void fill_stderr(void)
{
    int ends[2];
    REQUIRE(pipe2(ends, O_NONBLOCK) == 0 && dup3(ends[1], STDERR_FILENO, 0) >= 0);
    while (write(STDERR_FILENO, "filler", 6) > 0)
        continue;
}

static void break_stderr(void)
{
    int ends[2];
    REQUIRE(pipe(ends) == 0 && dup3(ends[1], STDERR_FILENO, 0) >= 0 && close(ends[0]) == 0);
}

/* As a busy daemon, which gives the numbers that it has closed to its files or its clients. */
static void reuse_numbers(bool as_sockets)
{
    int ends[2];
    REQUIRE(socketpair(AF_UNIX, SOCK_DGRAM | SOCK_NONBLOCK, 0, ends) == 0);
    int taken = as_sockets ? ends[0] : open("data", O_WRONLY | O_CREAT, 0600);
    for (int fd = ends[1] + 2; fd < 1010; fd++)
        REQUIRE(dup3(taken, fd, O_CLOEXEC) == fd);
    if (as_sockets && fork() != 0) {
        int status;
        char leaked;
        REQUIRE(wait(&status) > 0 && status == 0 && read(ends[1], &leaked, 1) < 0);
        exit(0);
    }
}

/* From now on every mmap fails. */
static void lock_memory(void)
{
    REQUIRE(mlockall(MCL_FUTURE) == 0 && setrlimit(RLIMIT_MEMLOCK, &(struct rlimit){1, 1}) == 0);
}

static void give_up(int number)
{
    signal(number, SIG_DFL);
    raise(number);
}

static void take(const char *step)
{
    if (strcmp(step, "enter") == 0)
        enter_sandbox();
    else if (strcmp(step, "thread") == 0)
        run_threads(work, 1);
    else if (strcmp(step, "named-thread") == 0)
        pthread_join(start_thread(work, (long)"worker"), NULL);
    else if (strcmp(step, "fork") == 0)
        fork_child();
    else if (strcmp(step, "control") == 0)
        REQUIRE(wake_control("+r") > 0);
    else if (strcmp(step, "data") == 0 || strcmp(step, "write-only-data") == 0)
        open_data(*step == 'd' ? O_RDWR : O_WRONLY);
    else if (strncmp(step, "close-from-", 11) == 0)
        for (long fd = strtol(step + 11, NULL, 10); fd < 1024; fd++)
            close((int)fd);
    else if (strcmp(step, "open") == 0)
        REQUIRE(open("data", O_WRONLY | O_CREAT | O_CLOEXEC, 0600) >= 0);
    else if (strcmp(step, "reuse") == 0 || strcmp(step, "reuse-for-sockets") == 0)
        reuse_numbers(step[5]);
    else if (strncmp(step, "output=", 7) == 0)
        REQUIRE(wake_set_output(step + 7) == 0);
    else if (strcmp(step, "lock") == 0)
        lock_memory();
    else if (strcmp(step, "handler") == 0)
        REQUIRE(signal(SIGSEGV, give_up) != SIG_ERR && wake_catch_crashes() == 0);
    else if (strcmp(step, "fault") == 0)
        raise(SIGSEGV);
    else if (strcmp(step, "fill") == 0)
        fill_stderr();
    else if (strcmp(step, "break") == 0)
        break_stderr();
    else if (strcmp(step, "abort") == 0)
        abort();
    else if (strcmp(step, "redirect") == 0)
        REQUIRE(dup2(open("log", O_WRONLY | O_CREAT | O_APPEND, 0600), STDERR_FILENO) >= 0);
#ifdef DROPS
    else if (strcmp(step, "drop") == 0)
        REQUIRE(setuid(65534) == 0);
#endif
    else
        WAKE_WARN("%s", step);
}

int main(int count, char **steps)
{
    for (int i = 1; i < count; i++)
        take(steps[i]);
    return 0;
}
