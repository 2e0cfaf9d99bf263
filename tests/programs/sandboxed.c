/* Steps before and inside a strict sandbox. Each argument is one. */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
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
    else if (strcmp(step, "fill") == 0)
        fill_stderr();
    else if (strcmp(step, "break") == 0)
        break_stderr();
    else if (strcmp(step, "abort") == 0)
        abort();
#ifdef REDIRECTS
    else if (strcmp(step, "redirect") == 0)
        REQUIRE(dup2(open("log", O_WRONLY | O_CREAT | O_APPEND, 0600), STDERR_FILENO) >= 0);
#endif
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
