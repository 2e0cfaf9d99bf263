/* A root program whose children become other users. It prints what each process can still reach. */
#include <fcntl.h>
#include <linux/capability.h>
#include <stdbool.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <wakelog.h>

#include "scenario.h"

static void say(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    wake_vlog(WAKE_LEVEL_DEBUG, "dropper", format, arguments);
    va_end(arguments);
}

static void await_file(const char *name)
{
    while (access(name, F_OK) != 0)
        usleep(2000);
}

static int gate[2];

/* Until the first process ends. */
static void idle(void)
{
    char byte = 0;
    close(gate[1]);
    REQUIRE(read(gate[0], &byte, 1) == 0);
    exit(0);
}

static void become(const char *role, uid_t user, bool logs)
{
    REQUIRE(setgid(user) == 0 && setuid(user) == 0);
    for (int fd = 3; fd < 1000; fd++)
        REQUIRE(fchdir(fd) != 0 && openat(fd, "..", O_PATH) < 0);
    if (logs)
        WAKE_INFO("%s is up", role);
    REQUIRE(wake_control("=_") > 0);
    printf("%s %d\n", role, getpid());
    idle();
}

static _Atomic bool is_making_sites;

static void *make_sites(void *unused)
{
    char format[300];
    is_making_sites = true;
    for (long i = 0; i < 3000; i++) {
        snprintf(format, sizeof format, "site %ld %0250d", i, 0);
        say(format);
    }
    return unused;
}

static void hinder(const char *how)
{
    for (int fd = 100; strcmp(how, "close-and-chroot") == 0 && fd < 1000; fd++)
        close(fd);
    if (strstr(how, "chroot"))
        REQUIRE(chroot(".") == 0);
    if (strcmp(how, "no-descriptors") == 0)
        REQUIRE(setrlimit(RLIMIT_NOFILE, &(struct rlimit){0, 0}) == 0);
}

/* Forks while a thread is mapping more of the trace. */
static void family(void)
{
    REQUIRE(pipe(gate) == 0);
    WAKE_INFO("master is up");
    hinder(scenario_arguments[0]);
    pthread_t thread = start_thread(make_sites, 0);
    /* A thread that is still starting may hold a lock of AddressSanitizer, which a fork copies. */
    while (!is_making_sites)
        sched_yield();
    if (fork() == 0)
        become("worker", 12345, true);
    if (fork() == 0)
        become("mute", 12346, false);
    pthread_join(thread, NULL);
    if (fork() == 0) {
        if (fork() == 0)
            become("grandchild", 12347, true);
        printf("middle %d\n", getpid());
        idle();
    }
    await_file("stop");
    WAKE_INFO("master goes on");
    close(gate[1]);
    while (wait(NULL) > 0)
        continue;
}

static void fork_and_exec(void)
{
    for (long i = 0; i < number_argument(0); i++) {
        pid_t child = fork();
        if (child == 0) {
            execlp("true", "true", NULL);
            _exit(1);
        }
        REQUIRE(status_of(child) == 0);
    }
}

/* Forks until told to stop, or `count` times. Each worker then logs at a level that is off. */
static void workers(void)
{
    char byte = 0;
    long count = 0;
    REQUIRE(pipe(gate) == 0);
    hinder(scenario_arguments[1] ? scenario_arguments[1] : "");
    for (; count < number_argument(0) && access("stop", F_OK) != 0; count++) {
        if (fork() == 0) {
            close(gate[1]);
            REQUIRE(setuid(12345) == 0 && read(gate[0], &byte, 1) == 0);
            WAKE_TRACE("worker %ld", count);
            exit(0);
        }
        if (count == 5)
            puts("forking");
    }
    await_file("stop");
    close(gate[1]);
    while (wait(NULL) > 0)
        continue;
    printf("%ld\n", count);
}

static void flood_in_child(void)
{
    WAKE_INFO("master is up");
    await_file("stop");
    pid_t child = fork();
    for (long i = 0; child == 0 && i < 100000; i++)
        WAKE_DEBUG("child %ld", i);
    REQUIRE(child == 0 || status_of(child) == 0);
}

/* Stays user 0, in a chroot and with no capability. Other builds must not import the means. */
#ifdef JAILED
static void jailed_child(void)
{
    enum { FCHMODAT2 = 452 };
    uint32_t request[2] = {_LINUX_CAPABILITY_VERSION_3}, none[6] = {0};
    pid_t child = fork();
    if (child) {
        REQUIRE(status_of(child) == 0);
        return;
    }
    REQUIRE(chroot(".") == 0 && syscall(SYS_capset, request, none) == 0);
    for (int fd = 100; fd < 1000; fd++) {
        struct stat status;
        if (fstat(fd, &status) != 0 || !S_ISDIR(status.st_mode))
            continue;
        REQUIRE(syscall(FCHMODAT2, fd, "", 0700, AT_EMPTY_PATH) != 0);
        REQUIRE(fchdir(fd) != 0 && openat(fd, "..", O_PATH) < 0);
    }
}
#endif

static void speak_when_released(const char *role)
{
    char byte = 0;
    close(gate[1]);
    REQUIRE(read(gate[0], &byte, 1) == 0);
    WAKE_TRACE("%s speaks", role);
    while (wait(NULL) > 0)
        continue;
    exit(0);
}

/* A daemon switches a site in its child and grandchild, and not in its own parent. */
static void control(void)
{
    int ready[2];
    char byte = 0;
    REQUIRE(pipe(gate) == 0 && pipe(ready) == 0);
    if (strcmp(scenario_arguments[0], "daemon") == 0 && fork())
        speak_when_released("launcher");
    hinder(scenario_arguments[1]);
    if (fork() == 0) {
        const char *role = fork() ? "child" : "grandchild";
        REQUIRE(setuid(12345) == 0 && write(ready[1], "", 1) == 1);
        speak_when_released(role);
    }
    REQUIRE(read(ready[0], &byte, 1) == 1 && read(ready[0], &byte, 1) == 1);
    REQUIRE(wake_control("format speaks +r") == 1);
    speak_when_released("master");
}

int main(int argc, char **argv)
{
    static const struct scenario scenarios[] = {
        {"family", family},
        {"fork-and-exec", fork_and_exec},
        {"workers", workers},
        {"flood-in-child", flood_in_child},
#ifdef JAILED
        {"jailed-child", jailed_child},
#endif
        {"control", control},
        {0},
    };
    (void)argc;
    return play_scenario(scenarios, argv);
}
