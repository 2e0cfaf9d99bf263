/* A program that locks its memory, enters a sandbox, or starts its trace by itself. */
#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <wakelog.h>

#include "strict_filter.h"

static void say(int level, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    wake_vlog(level, "guarded", format, arguments);
    va_end(arguments);
}

/* Each takes about 400 bytes of the trace. */
static void make_sites(int level, long count)
{
    char format[300];
    for (long i = 0; i < count; i++) {
        snprintf(format, sizeof format, "site %ld %0250d", i, 0);
        say(level, format);
    }
}

static void *work(void *number)
{
    WAKE_INFO("thread %ld", (long)number);
    return NULL;
}

static void work_in_sandbox(void)
{
    static char text[4000];
    memset(text, 'x', sizeof text - 1);
    enter_sandbox();
    make_sites(WAKE_LEVEL_TRACE, 5000);
    for (long i = 0; i < 300000; i++)
        WAKE_DEBUG("frame %ld", i);
    for (long i = 0; i < 10; i++)
        run_threads(work, 4);
    WAKE_INFO("long %s %s", text, text);
    say(WAKE_LEVEL_INFO, "left the sandbox");
}

static void sandbox_child(void)
{
    pid_t child = fork();
    if (child == 0)
        work_in_sandbox();
    else
        REQUIRE(status_of(child) == 0);
}

static void warn_in_sandbox(void)
{
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, NULL);
    enter_sandbox();
    WAKE_WARN("in the sandbox");
}

/* As under systemd. Copies what its child prints to stdout. */
static void warn_to_socket(void)
{
    int ends[2];
    char line[512] = "";
    REQUIRE(socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0);
    pid_t child = fork();
    if (child == 0 && dup2(ends[1], STDERR_FILENO) >= 0)
        execl("/proc/self/exe", "guarded", "warn", NULL);
    REQUIRE(child && status_of(child) == 0 && read(ends[0], line, sizeof line - 1) > 0);
    fputs(line, stdout);
}

static void lock_memory(void)
{
    WAKE_INFO("locking");
    REQUIRE(mlockall(MCL_CURRENT | MCL_FUTURE) == 0);
    make_sites(WAKE_LEVEL_TRACE, 500);
    say(WAKE_LEVEL_INFO, "locked");
}

static pthread_barrier_t all_at_work;

static void *work_together(void *number)
{
    work(number);
    pthread_barrier_wait(&all_at_work);
    return NULL;
}

static void lock_memory_for_threads(void)
{
    enum { THREADS = 8 };
    REQUIRE(mlockall(MCL_CURRENT | MCL_FUTURE) == 0);
    pthread_barrier_init(&all_at_work, NULL, THREADS + 1);
    for (long i = 0; i < THREADS; i++) {
        start_thread(work_together, i);
        usleep(5000);
    }
    pthread_barrier_wait(&all_at_work);
}

static void many_sites(void)
{
    make_sites(WAKE_LEVEL_TRACE, number_argument(0));
    say(WAKE_LEVEL_INFO, "last site");
    if (scenario_arguments[1])
        abort();
}

static void outlive_a_child(void)
{
    pid_t child = fork();
    for (long i = 0; child == 0 && i < 100000; i++)
        WAKE_DEBUG("child %ld", i);
    if (child && status_of(child) == 0)
        abort();
}

static void until_stopped(void)
{
    WAKE_INFO("started");
    for (long i = 0; access("stop", F_OK) != 0; usleep(1000))
        for (long end = i + 1000; i < end; i++)
            WAKE_DEBUG("step %ld", i);
    WAKE_INFO("stopped");
}

static _Atomic bool has_started;

static void *log_across_start(void *unused)
{
    while (!has_started)
        say(WAKE_LEVEL_DEBUG, "busy");
    say(WAKE_LEVEL_DEBUG, "busy");
    return unused;
}

/* Arguments: the folder, the size, and how many sites to make first. */
static void start_trace(void)
{
    make_sites(WAKE_LEVEL_TRACE, number_argument(2));
    REQUIRE(wake_control("format enabled +r") > 0);
    WAKE_INFO("before");
    pthread_t thread = start_thread(log_across_start, 0);
    REQUIRE(wake_start("/dev/null/no", 0) == -ENOTDIR && !wake_trace_path());
    REQUIRE(wake_start(NULL, SIZE_MAX) == -EINVAL);
    REQUIRE(wake_start(scenario_arguments[0], (size_t)number_argument(1)) == 0);
    has_started = true;
    pthread_join(thread, NULL);
    REQUIRE(wake_start(NULL, 0) == -EALREADY);
    WAKE_TRACE("enabled");
    REQUIRE(wake_control("format 'site 0 ' +r") >= 0);
    make_sites(WAKE_LEVEL_TRACE, 1);
    puts(wake_trace_path());
}

int main(int argc, char **argv)
{
    static const struct scenario scenarios[] = {
        {"sandbox", work_in_sandbox},
        {"sandbox-child", sandbox_child},
        {"warn", warn_in_sandbox},
        {"warn-to-socket", warn_to_socket},
        {"lock", lock_memory},
        {"lock-threads", lock_memory_for_threads},
        {"sites", many_sites},
        {"outlive-a-child", outlive_a_child},
        {"until-stopped", until_stopped},
        {"start", start_trace},
        {0},
    };
    (void)argc;
    return play_scenario(scenarios, argv);
}
