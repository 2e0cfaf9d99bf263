/* Programs that fork. */
#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <wakelog.h>

#include "scenario.h"

static atomic_bool stop;

static void *chatter(void *unused)
{
    for (long i = 0; !stop; i++) {
        WAKE_DEBUG("chatter %ld", i);
        if (i % 64 == 0)
            usleep(1000);
    }
    return unused;
}

static void say_who(const char *what)
{
    WAKE_INFO("%s %d %d", what, getpid(), gettid());
}

static void many(void)
{
    pthread_t threads[4];
    for (int i = 0; i < 4; i++)
        threads[i] = start_thread(chatter, i);
    for (int i = 0; i < 200; i++) {
        say_who("parent");
        /* _Fork runs no atfork handler. */
        pid_t child = i % 2 ? fork() : _Fork();
        if (child == 0) {
            say_who("child");
            _exit(0);
        }
        REQUIRE(status_of(child) == 0);
    }
    stop = true;
    for (int i = 0; i < 4; i++)
        pthread_join(threads[i], NULL);
}

static void await_file(const char *path)
{
    for (int i = 0; access(path, F_OK) != 0; i++) {
        REQUIRE(i < 10000);
        WAKE_TRACE("waiting for %s", path);
        usleep(5000);
    }
}

static void become_daemon(void)
{
    say_who("launcher");
    REQUIRE(daemon(1, 0) == 0);
    say_who("daemon");
    await_file("stop");
}

static void leave_a_child(void)
{
    pid_t launcher = getpid();
    if (fork() > 0)
        exit(0);
    while (getppid() == launcher)
        usleep(1000);
    say_who("daemon");
    await_file("stop");
}

static void exec_child(void)
{
    pid_t child = fork();
    if (child == 0) {
        say_who("before-exec");
        execl("/proc/self/exe", "execed", "speak", NULL);
    }
    REQUIRE(status_of(child) == 0);
    say_who("parent");
}

static void speak(void)
{
    say_who("spoken");
}

static void close_everything(void)
{
    close_range(3, ~0U, 0);
    int data = open("data", O_WRONLY | O_CREAT, 0600);
    REQUIRE(data == 3 && write(data, "mine", 4) == 4);
    for (int i = 0; i < 300000; i++)
        WAKE_DEBUG("filler %d", i);
    say_who("closed");
    await_file("stop");
}

static void flood_for_long(void)
{
    for (int i = 0; i < 100000; i++)
        WAKE_DEBUG("flood %d", i);
}

static void lose_a_worker(void)
{
    pid_t victim = fork();
    if (victim == 0) {
        for (int i = 0; i < 300; i++)
            WAKE_INFO("victim %d", i);
        raise(SIGKILL);
    }
    REQUIRE(WIFSIGNALED(status_of(victim)));
    /* Enough of them to crowd the table of writers, so that it is swept. */
    for (int worker = 0; worker < 40; worker++) {
        pid_t child = fork();
        if (child == 0) {
            flood_for_long();
            exit(0);
        }
        REQUIRE(status_of(child) == 0);
    }
}

/* Each job is a grandchild, whose parent records nothing. */
static void run_jobs(int first, int count, int unshared, void (*end)(int))
{
    for (int job = first; job < first + count; job++) {
        pid_t child = fork();
        if (child == 0) {
            REQUIRE(!unshared || unshare(unshared) == 0);
            pid_t grandchild = fork();
            if (grandchild > 0)
                _exit(status_of(grandchild) != 0);
            WAKE_INFO("job %d", job);
            end(0);
        }
        REQUIRE(status_of(child) == 0);
    }
}

static void jobs_in_namespaces(void)
{
    run_jobs(0, 12, CLONE_NEWPID, exit);
    usleep(1100000);
    run_jobs(12, 12, CLONE_NEWPID, exit);
}

static void jobs_without_proc(void)
{
    REQUIRE(chroot(".") == 0);
    run_jobs(0, 24, 0, _exit);
}

static void *speak_and_stay(void *barrier)
{
    say_who("thread");
    pthread_barrier_wait(barrier);
    pause();
    return NULL;
}

static void jobs_beside_threads(void)
{
    enum { THREADS = 9 };
    static pthread_barrier_t barrier;
    pthread_barrier_init(&barrier, NULL, THREADS + 1);
    for (int i = 0; i < THREADS; i++)
        start_thread(speak_and_stay, (long)&barrier);
    pthread_barrier_wait(&barrier);
    pid_t victim = fork();
    if (victim == 0) {
        WAKE_INFO("victim");
        raise(SIGKILL);
    }
    status_of(victim);
    run_jobs(0, 150, 0, exit);
    flood_for_long();
}

static void child_dies_last(void)
{
    say_who("parent");
    pid_t child = fork();
    if (child == 0) {
        say_who("child");
        raise(SIGKILL);
    }
    status_of(child);
}

static void detach(void)
{
    REQUIRE(wake_control("format switched +r") == 1);
    say_who("before");
    puts(wake_trace_path());
    REQUIRE(wake_detach() == 0);
    pid_t child = fork();
    if (child == 0) {
        say_who("attached");
        REQUIRE(wake_detach() == 0);
        puts(wake_trace_path());
        say_who("detached");
        WAKE_TRACE("switched on before");
        REQUIRE(wake_control("-r") > 0);
        exit(0);
    }
    REQUIRE(status_of(child) == 0);
    say_who("after");
}

static void detach_after_a_crash(void)
{
    REQUIRE(wake_catch_crashes() == 0);
    pid_t child = fork();
    if (child == 0)
        abort();
    status_of(child);
    detach();
}

static void detach_too_late(void)
{
    static pthread_barrier_t barrier;
    pid_t child = fork();
    if (child == 0) {
        pthread_barrier_init(&barrier, NULL, 2);
        start_thread(speak_and_stay, (long)&barrier);
        pthread_barrier_wait(&barrier);
        REQUIRE(wake_detach() == -EBUSY);
        say_who("attached");
        _exit(0);
    }
    REQUIRE(status_of(child) == 0);
}

int main(int argc, char **argv)
{
    (void)argc;
    return play_scenario((struct scenario[]){{"many", many},
                                             {"daemon", become_daemon},
                                             {"leave-a-child", leave_a_child},
                                             {"exec", exec_child},
                                             {"speak", speak},
                                             {"close-everything", close_everything},
                                             {"lose-a-worker", lose_a_worker},
                                             {"jobs-in-namespaces", jobs_in_namespaces},
                                             {"jobs-without-proc", jobs_without_proc},
                                             {"jobs-beside-threads", jobs_beside_threads},
                                             {"child-dies-last", child_dies_last},
                                             {"detach", detach},
                                             {"detach-after-a-crash", detach_after_a_crash},
                                             {"detach-too-late", detach_too_late},
                                             {0}},
                         argv);
}
